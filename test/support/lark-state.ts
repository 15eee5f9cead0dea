import { EventEmitter, once } from "node:events";

export const APP = { id: "cli_0123456789abcdef", secret: "app-secret-canary-5d1e", bot: "ou_bot" };
export const OWNER = "ou_owner";

export const ALL_SCOPES = [
  "im:message.group_at_msg:readonly",
  "im:message.p2p_msg:readonly",
  "im:message.group_msg",
  "im:message:send_as_bot",
  "im:message:readonly",
  "im:chat:readonly",
  "docx:document:readonly",
  "wiki:node:read",
  "docs:document.comment:read",
  "docs:document.comment:create",
];

export type Call = { name: string; params: string[]; query: Record<string, string>; body: Record<string, never> };

/** `scopes` must all be granted. `answer` gives the reply's `data`. */
export type Route = { name: string; pattern: RegExp; scopes?: string[]; answer(call: Call): object };

/** Thrown by a route, or given by a test's fault. */
export type Refusal = { code: number; status?: number; headers?: object; error?: object };

export function refuse(code: number, status = 400): never {
  throw { code, status };
}

export function pageOf<Item>(items: Item[], query: Call["query"], most: number) {
  const [start, size] = [Number(query.page_token ?? 0), Number(query.page_size ?? 20)];
  if (size > most) refuse(99992402);
  const has_more = start + size < items.length;
  return { items: items.slice(start, start + size), has_more, page_token: has_more ? `${start + size}` : undefined };
}

/** What the parts of the fake share. */
export function createState() {
  const changes = new EventEmitter().setMaxListeners(0);
  let made = 0;
  return {
    scopes: new Set(ALL_SCOPES),
    newId: (prefix: string) => `${prefix}${++made}`,
    changed: () => changes.emit("change"),
    /** Resolves with the first truthy result, asking again after each change. */
    async until<Result>(look: () => Result) {
      for (;;) {
        const result = look();
        if (result) return result;
        await once(changes, "change");
      }
    },
  };
}

export type State = ReturnType<typeof createState>;
