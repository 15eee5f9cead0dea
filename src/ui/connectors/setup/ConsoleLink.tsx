import type { ReactNode } from "react";
import { text } from "./strings.ts";

export function ConsoleLink({ href }: { href: string }): ReactNode {
  return (
    <a className="lark-console" href={href} target="_blank" rel="noreferrer">
      {text.openConsole}
    </a>
  );
}
