import { Failure, type FailureReport } from "../../../protocol/failure.ts";
import { loadKey } from "../../../system/keys.ts";
import type { Context } from "../context.ts";
import { appOf } from "../store.ts";
import { type Api, createApi } from "./api.ts";
import { confirmPairing } from "./chat.ts";
import { createListener, type Surroundings } from "./listener.ts";
import { newPairing, type Pairing } from "./pairing.ts";
import { stayConnected } from "./socket.ts";

export type LineState = { connected: boolean; problem?: FailureReport };

/** One app's client and its one socket. Lark would share the events out at random among several. */
export type Line = {
  api: Api;
  state(): LineState;
  /** Holds the socket open while a connection or a pairing needs it, and at no other time. */
  tend(): void;
  pair(): Pairing;
  close(): Promise<void>;
};

type Hooks = Pick<Surroundings, "isCaughtUp" | "catchUp"> & {
  isLive(): boolean;
  announce(type: "lark_app" | "lark_paired"): void;
};

export function secretName(app: string): string {
  return `lark:${app}`;
}

export function openLine(context: Context, id: string, hooks: Hooks): Line {
  const { store, goals } = context;
  const closer = new AbortController();
  const api = createApi({ id, domain: appOf(store, id).domain, secret }, closer.signal);
  let state: LineState = { connected: false };
  let socket: AbortController | undefined;
  let ended: Promise<unknown> = Promise.resolve();
  let pairing: Pairing | undefined;
  /** The console saves its settings only while a client is connected, so the socket outlasts the pairing itself. */
  let setupTimer: NodeJS.Timeout | undefined;

  async function secret(): Promise<string> {
    const stored = await loadKey(goals.home, secretName(id));
    if (!stored) throw new Failure("bad_key", "The app's secret is gone. Add the app again.");
    return stored;
  }

  function paired(message: string): void {
    pairing = undefined;
    setImmediate(hooks.announce, "lark_app");
    setImmediate(hooks.announce, "lark_paired");
    // The owner is paired whether or not the bot may answer yet.
    confirmPairing(api, message).catch(() => {});
  }

  const onEvent = createListener(context, id, { ...hooks, paired, pairing: () => pairing });

  function onState(latest: LineState): void {
    state = latest;
    hooks.announce("lark_app");
    for (const connection of store.connections.all("app = ?", id)) {
      if (state.connected) hooks.catchUp(connection.id);
      context.changed(connection.id);
    }
  }

  function hangUp(): void {
    socket?.abort();
    socket = undefined;
    state = { connected: false };
  }

  function tend(): void {
    const isNeeded = setupTimer ?? (hooks.isLive() && store.connections.first("app = ?", id));
    if (!isNeeded) hangUp();
    else if (!socket) {
      socket = new AbortController();
      ended = Promise.all([ended, stayConnected(api, { onEvent, onState }, socket.signal)]);
    }
  }

  function reconnect(): void {
    hangUp();
    tend();
  }

  return {
    api,
    tend,
    state: () => state,
    pair() {
      pairing = newPairing();
      clearTimeout(setupTimer);
      setupTimer = setTimeout(() => {
        setupTimer = undefined;
        tend();
        hooks.announce("lark_app");
      }, pairing.expires_at - Date.now());
      if (!state.connected) reconnect();
      return pairing;
    },
    async close() {
      clearTimeout(setupTimer);
      closer.abort();
      hangUp();
      await ended;
    },
  };
}
