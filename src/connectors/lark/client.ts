import { Failure, type FailureReport, t } from "../../protocol/index.ts";
import { loadKey } from "../../system/index.ts";
import { type Context, say } from "../context.ts";
import { appOf } from "../store.ts";
import { type Api, createApi } from "./api.ts";
import { confirmPairing } from "./chat.ts";
import { createListener, type ListenerHooks } from "./listener.ts";
import { newPairing, type Pairing } from "./pairing.ts";
import { stayConnected } from "./socket.ts";

export type ClientState = { connected: boolean; problem?: FailureReport };

/** One app's API client and its one socket. With several sockets, Lark would spread the events among them at random. */
export type AppClient = {
  api: Api;
  state(): ClientState;
  /** Holds the socket open while a connection or a pairing needs it, and at no other time. */
  syncSocket(): void;
  pair(): Pairing;
  close(): Promise<void>;
};

export type LarkContext = Context & { clientOf(app: string): AppClient };

type Hooks = Pick<ListenerHooks, "isCaughtUp" | "catchUp"> & {
  isLive(): boolean;
  announce(type: "lark_app" | "lark_paired"): void;
};

export function secretName(app: string): string {
  return `lark:${app}`;
}

export function openAppClient(context: Context, id: string, hooks: Hooks): AppClient {
  const { store, goals } = context;
  const closer = new AbortController();
  const api = createApi({ id, domain: appOf(store, id).domain, secret }, closer.signal);
  let state: ClientState = { connected: false };
  let socket: AbortController | undefined;
  let ended: Promise<unknown> = Promise.resolve();
  let pairing: Pairing | undefined;
  /** The console saves its settings only while a client is connected, so the socket outlasts the pairing itself. */
  let setupTimer: NodeJS.Timeout | undefined;

  async function secret(): Promise<string> {
    const stored = await loadKey(goals.home, secretName(id));
    if (!stored) throw new Failure("bad_key", t("lark.secret_gone"));
    return stored;
  }

  function paired(message: string): void {
    pairing = undefined;
    setImmediate(hooks.announce, "lark_app");
    setImmediate(hooks.announce, "lark_paired");
    // The owner is paired whether or not the bot may answer yet.
    confirmPairing(api, message, say(context, t("lark.paired"))).catch(() => {});
  }

  const onEvent = createListener(context, id, { ...hooks, paired, pairing: () => pairing });

  function onState(latest: ClientState): void {
    state = latest;
    hooks.announce("lark_app");
    for (const connection of store.connections.all("app = ?", id)) {
      if (state.connected) hooks.catchUp(connection.id);
      context.changed(connection.id);
    }
  }

  function disconnect(): void {
    socket?.abort();
    socket = undefined;
    state = { connected: false };
  }

  function syncSocket(): void {
    const isNeeded = setupTimer ?? (hooks.isLive() && store.connections.first("app = ?", id));
    if (!isNeeded) disconnect();
    else if (!socket) {
      socket = new AbortController();
      ended = Promise.all([ended, stayConnected(api, { onEvent, onState }, socket.signal)]);
    }
  }

  function reconnect(): void {
    disconnect();
    syncSocket();
  }

  return {
    api,
    syncSocket,
    state: () => state,
    pair() {
      pairing = newPairing();
      clearTimeout(setupTimer);
      setupTimer = setTimeout(() => {
        setupTimer = undefined;
        syncSocket();
        hooks.announce("lark_app");
      }, pairing.expires_at - Date.now());
      if (!state.connected) reconnect();
      return pairing;
    },
    async close() {
      clearTimeout(setupTimer);
      closer.abort();
      disconnect();
      await ended;
    },
  };
}
