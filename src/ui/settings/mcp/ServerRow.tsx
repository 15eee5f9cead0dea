import { type ReactNode, useState } from "react";
import type { McpServerStatus } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { localized } from "../../i18n/codes.ts";
import { Button } from "../../kit/Button.tsx";
import { Literal } from "../../kit/Literal.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { text } from "./strings.ts";

/** `children` are its buttons after Test. */
type ServerRowProps = { server: McpServerStatus; workspace?: string; children?: ReactNode };

const TONES = { ready: "tone-verified", failed: "tone-failed", untrusted: "tone-needs-you", idle: "", disabled: "" };

export function ServerRow({ server, workspace, children }: ServerRowProps): ReactNode {
  const [tested, setTested] = useState<McpServerStatus>();
  const { busy, failure, run } = useAction();
  const mayStart = server.state === "idle";
  const status = (mayStart && tested) || server;
  const state = status.state === "ready" ? text.ready(status.tools.length) : text[status.state];

  function test(): void {
    if (!busy) void run(() => api["mcp/test"]({ workspace, name: server.name }).then(setTested));
  }

  return (
    <li aria-label={server.name}>
      <div className="mcp-heading">
        <h4 className="truncate">
          <Literal>{server.name}</Literal>
        </h4>
        <output className={`meta spacer ${busy ? "" : TONES[status.state]}`}>{busy ? text.testing : state}</output>
        <div className="mcp-actions">
          {mayStart && (
            <Button variant="quiet" onClick={test}>
              {text.test}
            </Button>
          )}
          {children}
        </div>
      </div>
      <p className="mono">
        <Literal>{server.target}</Literal>
      </p>
      {status.state === "ready" && <p className="meta">{status.tools.join(", ")}</p>}
      {status.state === "failed" && (
        <p className="meta tone-failed">{localized({ message: status.problem, i18n: status.i18n })}</p>
      )}
      {failure && <Problem failure={failure} />}
    </li>
  );
}
