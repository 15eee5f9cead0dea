/** Each method has a channel of its own name. This one carries events the other way. */
export const EVENT_CHANNEL = "event";

/** The app prints this for the command that launched it, which otherwise falls back to the browser. */
export const WINDOW_IS_OPEN = "longhaul: the window is open";
