import { Play, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { showGoals } from "../app/navigation.ts";
import { attempt } from "../app/toasts.ts";
import { Button } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { useList } from "../query/hooks.ts";
import { newGoal, openDemoGoal } from "./actions.ts";
import { GoalScreen } from "./GoalScreen.tsx";
import { Mark } from "./marks.tsx";
import { nextStepOf, shownState, stateWords } from "./state-strings.ts";
import { text } from "./strings.ts";
import "./goals.css";

/** One goal, or without one the list of them all. */
export function GoalsScreen({ goal }: { goal?: string }): ReactNode {
  const all = useList("goal/list");
  if (goal && all.some(({ id }) => id === goal)) return <GoalScreen key={goal} goal={goal} />;

  const actions = (
    <div className="goal-buttons">
      <Button variant="quiet" icon={Play} onClick={() => attempt(openDemoGoal())}>
        {text.demo}
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => newGoal()}>
        {text.newGoal}
      </Button>
    </div>
  );
  return (
    <>
      <header className="header">
        <h1 className="spacer">{text.goals}</h1>
        {all.length > 0 && actions}
      </header>
      {all.length === 0 ? (
        <Empty title={text.noGoalsTitle} action={actions}>
          {text.noGoals}
        </Empty>
      ) : (
        <ul className="goal-list" data-pane>
          {all.map((each) => (
            <li key={each.id}>
              <button type="button" onClick={() => showGoals(each.id)}>
                <Mark of={shownState(each)} />
                <strong className="truncate">{each.objective}</strong>
                <span className="meta">{text.progress(each.progress.done, each.progress.total)}</span>
                <span className="meta">{`${stateWords(each)} · ${nextStepOf(each)}`}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
