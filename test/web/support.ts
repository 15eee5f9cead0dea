import { isIP } from "node:net";
import { webTools } from "../../src/session/tools/web.ts";
import { toolBench } from "../support/tool.ts";

export const SECRET = "canary-7f3a";

export const person = (content) => ({ role: "user", author: "person", content });

export function called(name, args, content, is_error = false) {
  const call = { id: "c", type: "function", function: { name, arguments: JSON.stringify(args) } };
  return [
    { role: "assistant", content: "", tool_calls: [call] },
    { role: "tool", tool_call_id: "c", content, is_error },
  ];
}

/** The web tools with a DNS that knows only `names`. `lookedUp` holds what it was asked. */
export function webBench(web = {}, { history = [], names = {} } = {}) {
  const lookedUp = [];
  async function lookup(hostname) {
    lookedUp.push(hostname);
    const address = isIP(hostname) ? hostname : names[hostname];
    if (!address) throw new Error(`${hostname} is unknown`);
    return [{ address, family: isIP(address) }];
  }
  const tools = webTools({ history: () => history, holdsSecret: (text) => text.includes(SECRET), lookup });
  const bench = toolBench(tools, {}, { web });
  return { ...bench, tools, lookedUp, fetch: (url, range = {}) => bench.text("web_fetch", { url, ...range }) };
}
