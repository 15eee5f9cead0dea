import { createStore, perKey } from "../store.ts";

/** What the person is about to ask, kept while the pane is closed or shows another session. */
export const draftOf = perKey(() => createStore({ selection: "", question: "" }));
