import type { ReactNode } from "react";
import { type AcpKind, acpName } from "../../protocol/index.ts";
import { text } from "./strings.ts";
import "./runtimes.css";

export function AcpNote({ kind }: { kind: AcpKind }): ReactNode {
  return <p className="meta acp-note">{text.notAudited(acpName(kind))}</p>;
}
