import type { LookupAddress } from "node:dns";
import { type AddressInfo, connect, type Server, type Socket } from "node:net";
import { Failure, t } from "../../protocol/index.ts";
import { type Allowlist, loopbackPorts, pinnedTo } from "./allowlist.ts";
import { type Namespace, openNamespace } from "./namespace.ts";
import { createProxy } from "./proxy.ts";
import { proxyVariables } from "./variables.ts";

/** A loopback that a shell's commands share with nobody else. The only ways out are our proxy and the listed ports. */
export type PrivateNetwork = Pick<Namespace, "enter" | "close"> & {
  /** What tells programs of the proxy. */
  variables: NodeJS.ProcessEnv;
  /** Holds from now on, in place of the last list. */
  allow(allowlist: Allowlist): Promise<void>;
  /** The hosts that were refused since the last call. */
  takeRefused(): string[];
};

/** A scan of many names must not flood the model or the person. */
const MOST_REFUSED = 10;

export async function openPrivateNetwork(): Promise<PrivateNetwork> {
  const namespace = await openNamespace();
  const refused = new Set<string>();
  let current: Allowlist = { hosts: [] };
  const proxy = createProxy(() => ({ hosts: current.hosts, onRefused }));
  const sockets = new Set<Socket>();
  const servers = new Set<Server>();
  let forwards: Server[] = [];

  function onRefused(host: string): void {
    if (refused.size < MOST_REFUSED) refused.add(host);
    current.onRefused?.(host);
  }

  function serve(server: Server, accept: (socket: Socket) => void): void {
    servers.add(server.unref().on("close", () => servers.delete(server)));
    server.on("connection", (socket) => {
      // A client may end its side and still wait for the answer.
      socket.allowHalfOpen = true;
      sockets.add(socket.on("close", () => sockets.delete(socket)));
      accept(socket);
    });
  }

  async function allow(allowlist: Allowlist): Promise<void> {
    const before = current.hosts;
    const { hosts } = allowlist;
    current = allowlist;
    if (before.some((host) => !hosts.includes(host))) for (const socket of sockets) socket.destroy();
    const ports = loopbackPorts(hosts);
    if (JSON.stringify(ports) === JSON.stringify(loopbackPorts(before))) return;

    for (const server of forwards) server.close();
    const wanted = ports.flatMap((port) => port.addresses.map(({ address }) => ({ ...port, host: address })));
    const listening = await namespace.listen(wanted.map(({ host, port }) => ({ host, port })));
    forwards = listening.filter((server) => server !== undefined);
    for (const [index, { port, addresses }] of wanted.entries()) {
      const server = listening[index];
      if (server) serve(server, (socket) => forward(socket, port, addresses));
    }
  }

  function takeRefused(): string[] {
    const hosts = [...refused];
    refused.clear();
    return hosts;
  }

  function close(): void {
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
    proxy.close();
    namespace.close();
  }

  try {
    const [server] = await namespace.listen([{ host: "127.0.0.1", port: 0 }]);
    if (!server) throw new Failure("unavailable", t("goal.no_private_network", { cause: "127.0.0.1" }));
    serve(server, proxy.accept);
    const variables = proxyVariables((server.address() as AddressInfo).port, process.env);
    return { enter: namespace.enter, variables, allow, takeRefused, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** Joins a connection to the same port of this machine. */
function forward(inner: Socket, port: number, addresses: LookupAddress[]): void {
  const outer = connect({ host: "localhost", port, lookup: pinnedTo(addresses), allowHalfOpen: true });
  inner.pipe(outer).pipe(inner);
  outer.on("error", () => inner.destroy());
  inner.on("error", () => outer.destroy()).on("close", () => outer.destroySoon());
}
