// Longhaul as an editor's agent, over the Agent Client Protocol.

export { serveEditor } from "./server.ts";
