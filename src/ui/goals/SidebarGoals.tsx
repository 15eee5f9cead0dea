import { Hand, Plus, Target } from "lucide-react";
import type { ReactNode } from "react";
import { describeCommand } from "../app/commands.ts";
import { showGoals, showNeeds, view } from "../app/navigation.ts";
import { formatCount } from "../i18n/format.ts";
import { IconButton } from "../kit/Button.tsx";
import { useList } from "../query/hooks.ts";
import { useNeededCount } from "../session/halted.ts";
import { useStore } from "../store.ts";
import { newGoal } from "./actions.ts";
import { Mark } from "./marks.tsx";
import { shownState } from "./state-strings.ts";
import { text } from "./strings.ts";

const ALWAYS_SHOWN = 5;

/** The sidebar's links to "Needs you" and to the goals. It lists the newest goals, and older ones that are under way. */
export function SidebarGoals(): ReactNode {
  const shown = useStore(view);
  const needed = useNeededCount();
  const current = shown.kind === "goals" ? shown.goal : undefined;
  const listed = useList("goal/list").filter(
    ({ id, state }, index) => index < ALWAYS_SHOWN || id === current || (state !== "finished" && state !== "stopped"),
  );
  return (
    <section className="workspace" aria-label={text.goals}>
      <button type="button" className="side-main" aria-current={shown.kind === "needs" && "page"} onClick={showNeeds}>
        <Hand className={needed > 0 ? "tone-needs-you" : ""} />
        <span className="spacer">{describeCommand("needs").label}</span>
        {needed > 0 && <span className="meta tone-needs-you">{formatCount(needed)}</span>}
      </button>
      <div className="side-row">
        <button
          type="button"
          className="side-main"
          aria-current={shown.kind === "goals" && !current && "page"}
          onClick={() => showGoals()}
        >
          <Target />
          {text.goals}
        </button>
        <div className="side-actions">
          <IconButton icon={Plus} label={text.newGoal} onClick={() => newGoal()} />
        </div>
      </div>
      <ul>
        {listed.map((goal) => (
          <li key={goal.id}>
            <button
              type="button"
              className="side-main"
              aria-current={goal.id === current && "page"}
              title={goal.objective}
              onClick={() => showGoals(goal.id)}
            >
              <span className="session-mark">
                <Mark of={shownState(goal)} />
              </span>
              <span className="truncate spacer">{goal.objective}</span>
              <span className="meta">{`${formatCount(goal.progress.done)}/${formatCount(goal.progress.total)}`}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
