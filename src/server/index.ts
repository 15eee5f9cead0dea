// Serves the window and the engine on loopback.

export { runningEndpoint } from "./endpoint.ts";
export { pageFile } from "./page.ts";
export { serveEngine } from "./server.ts";
