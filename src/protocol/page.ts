import { type Connection, type Outcome, resultOf } from "./connection.ts";
import { apiOver, type MethodName } from "./methods.ts";
import { connectSocket } from "./socket-client.ts";

/** What the preload gives the page as `window.longhaul`. An error would lose its code on the way, hence `Outcome`. */
type Bridge = Record<MethodName, (input: unknown) => Promise<Outcome>> & Pick<Connection, "subscribe">;

/** The page's connection to the engine, in Electron or in a browser. In a browser, the address must keep its token. */
export function connectPage(): Connection {
  const { longhaul: bridge } = window as { longhaul?: Bridge };
  if (!bridge) return connectSocket(window.location.href);
  return { api: apiOver(async (name, input) => resultOf(await bridge[name](input))), subscribe: bridge.subscribe };
}
