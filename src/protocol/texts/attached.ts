import { defineTexts } from "./define.ts";

export const ATTACHED_TEXTS = defineTexts({
  "attached.needs_session": {
    en: '"{agent}" works in another program. Attach a session to it, or rebind it.',
    zh: "“{agent}”在另一个程序里工作。请给它挂接一个会话，或重新绑定。",
  },
  "attached.detach_first": { en: '"{agent}" is attached. Detach it first.', zh: "“{agent}”已挂接。请先解除挂接。" },
});
