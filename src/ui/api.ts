import { connectPage } from "../protocol/page.ts";

/** `subscribe` gives the function that ends the subscription, so an effect can return it. */
export const { api, subscribe } = connectPage();
