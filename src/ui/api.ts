import { connectPage } from "../protocol/index.ts";

/** `subscribe` gives the function that ends the subscription, so an effect can return it. */
export const { api, subscribe } = connectPage();
