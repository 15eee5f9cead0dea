import { type ReactNode, useState } from "react";
import type { McpServerStatus } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { localized } from "../../i18n/codes.ts";
import { Button } from "../../kit/Button.tsx";
import { Literal } from "../../kit/Literal.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { invalidate } from "../../query/cache.ts";
import { text } from "./strings.ts";

/** `children` are its buttons after Test. */
type ServerRowProps = { server: McpServerStatus; workspace?: string; children?: ReactNode };

const TONES = { ready: "tone-verified", failed: "tone-failed", untrusted: "tone-needs-you", idle: "", disabled: "" };

const refresh = (): void => invalidate("mcp/status");

export function ServerRow({ server, workspace, children }: ServerRowProps): ReactNode {
  const [tested, setTested] = useState<McpServerStatus>();
  const [signInPage, setSignInPage] = useState<string>();
  const { busy, failure, run } = useAction();
  const { name, signed_in: signedIn } = server;
  const mayStart = server.state === "idle";
  const status = (mayStart && tested) || server;
  const state = status.state === "ready" ? text.ready(status.tools.length) : text[status.state];
  const activity = signInPage ? text.signingIn : text.testing;

  const test = (): Promise<void> => api["mcp/test"]({ workspace, name }).then(setTested).then(refresh);

  async function signIn(): Promise<void> {
    const { url } = await api["mcp/login"]({ workspace, name });
    setTested(undefined);
    setSignInPage(url);
    window.open(url, "_blank", "noreferrer");
    await api["mcp/await_login"]({ name }).finally(() => setSignInPage(undefined));
    await test();
  }

  async function signOut(): Promise<void> {
    await api["mcp/logout"]({ workspace, name });
    setTested(undefined);
    refresh();
  }

  function action(label: string, work: () => Promise<void>): ReactNode {
    return (
      <Button variant="quiet" onClick={() => busy || run(work)}>
        {label}
      </Button>
    );
  }

  return (
    <li aria-label={server.name}>
      <div className="mcp-heading">
        <h4 className="truncate">
          <Literal>{server.name}</Literal>
        </h4>
        <output className={`meta spacer ${busy ? "" : TONES[status.state]}`}>{busy ? activity : state}</output>
        <div className="mcp-actions">
          {mayStart && action(text.test, test)}
          {signedIn && action(text.signOut, signOut)}
          {mayStart && signedIn === false && !signInPage && action(text.signIn, signIn)}
          {signInPage && (
            <Button variant="quiet" onClick={() => run(signOut)}>
              {text.cancel}
            </Button>
          )}
          {children}
        </div>
      </div>
      <p className="mono">
        <Literal>{server.target}</Literal>
      </p>
      {signInPage && (
        <p className="meta">
          {text.inBrowser}
          <a href={signInPage} target="_blank" rel="noreferrer">
            {new URL(signInPage).host}
          </a>
        </p>
      )}
      {status.state === "ready" && <p className="meta">{status.tools.join(", ")}</p>}
      {status.state === "failed" && (
        <p className="meta tone-failed">{localized({ message: status.problem, i18n: status.i18n })}</p>
      )}
      {failure && failure.code !== "stopped" && <Problem failure={failure} />}
    </li>
  );
}
