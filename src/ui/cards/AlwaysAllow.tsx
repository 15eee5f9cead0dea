import { CheckCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Rule } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { attempt } from "../app/toasts.ts";
import { RuleTexts } from "../permissions/RuleText.tsx";
import { text } from "./strings.ts";

/** Allows the call, and saves exactly the rules that it shows. */
export function AlwaysAllow({ need, offer }: { need: string; offer: Rule[] }): ReactNode {
  const commands = offer.filter(({ kind }) => kind === "command");
  const folders = offer.filter(({ kind }) => kind === "folder");
  return (
    <button
      type="button"
      className="card-option card-always"
      onClick={() => attempt(api["need/approve"]({ need, allow: true, always: true }))}
    >
      <CheckCheck />
      <span>
        {commands.length > 0 && <Sentence words={text.alwaysAllow} rules={commands} />}
        {folders.length > 0 && <Sentence words={text.alwaysAdd} rules={folders} />}
        {folders.length > 0 && <span className="meta">{text.addedFolder}</span>}
      </span>
    </button>
  );
}

function Sentence({ words, rules }: { words: string; rules: Rule[] }): ReactNode {
  const [before, after] = words.split("{rules}");
  return (
    <span>
      {before}
      <RuleTexts rules={rules} />
      {after}
    </span>
  );
}
