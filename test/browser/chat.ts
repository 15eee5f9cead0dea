import { type BrowserScene, openWindow } from "../support/browser.ts";

/** The window on one session: a new one, unless `prepare` makes its own. */
export async function openChat(scene: BrowserScene = {}) {
  const window = await openWindow({ prepare: ({ api, workspace }) => api["session/create"]({ workspace }), ...scene });
  const { page } = window;
  const [{ id: session }] = await window.api["session/list"]({});
  const box = page.getByRole("textbox", { name: /^(Message|消息)$/ });
  return {
    ...window,
    session,
    box,
    transcript: page.getByRole("region", { name: /^(Conversation|对话)$/ }),
    sidebar: page.getByRole("navigation", { name: "Sessions" }),
    button: (name: string | RegExp) => page.getByRole("button", { name, exact: true }),
    async say(text: string, keys = "Enter") {
      await box.fill(text);
      await box.press(keys);
    },
  };
}
