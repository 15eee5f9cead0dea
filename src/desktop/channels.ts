/** Each method has a channel of its own name. This one carries events the other way. */
export const EVENT_CHANNEL = "event";
