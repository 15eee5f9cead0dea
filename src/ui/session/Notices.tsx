import { Lock, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { FailureCode } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { describeCommand, runCommand } from "../app/commands.ts";
import { attempt } from "../app/toasts.ts";
import { localized } from "../i18n/codes.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { useStore } from "../store.ts";
import type { Feed } from "./feed.ts";
import { text } from "./strings.ts";

const FIXED_IN_SETTINGS: ReadonlySet<FailureCode> = new Set([
  "no_model",
  "bad_config",
  "bad_key",
  "bad_model",
  "quota",
  "network",
]);

/** A button that opens the settings, for a failure that can be fixed there. */
export function SettingsButton({ code }: { code: FailureCode }): ReactNode {
  if (!FIXED_IN_SETTINGS.has(code)) return null;
  return <Button onClick={() => runCommand("settings")}>{describeCommand("settings").label}</Button>;
}

/** What went wrong outside any turn. */
export function Notices({ feed }: { feed: Feed }): ReactNode {
  const failure = useStore(feed.store, (state) => state.failure);
  const warnings = useStore(feed.store, (state) => state.warnings);
  const damaged = useStore(feed.store, (state) => state.page?.damaged ?? 0);
  const dismiss = (
    <Button variant="quiet" onClick={feed.dismissNotices}>
      {text.dismiss}
    </Button>
  );
  return (
    <>
      {failure && (
        <Problem
          failure={failure}
          action={
            <>
              <SettingsButton code={failure.code} />
              {dismiss}
            </>
          }
        />
      )}
      {(warnings || damaged > 0) && (
        <output className="notice">
          <TriangleAlert className="tone-needs-you" />
          <span className="spacer warnings">{warnings?.map(localized).join("\n") ?? text.damaged(damaged)}</span>
          {warnings && dismiss}
        </output>
      )}
    </>
  );
}

export function AdoptNotice({ session }: { session: string }): ReactNode {
  return (
    <div className="notice">
      <Lock />
      <span className="spacer">{text.readOnly}</span>
      <Button variant="primary" onClick={() => attempt(api["session/adopt"]({ session }))}>
        {text.adopt}
      </Button>
    </div>
  );
}
