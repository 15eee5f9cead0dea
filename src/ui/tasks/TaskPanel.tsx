import { Circle, CircleCheck, CircleDashed, CircleDot, Target } from "lucide-react";
import type { ReactNode } from "react";
import { blockersOf, isOpen, type Task } from "../../protocol/index.ts";
import { newGoal } from "../goals/actions.ts";
import { text as goalText } from "../goals/strings.ts";
import { defineStrings } from "../i18n/language.ts";
import { Button } from "../kit/Button.tsx";
import type { Feed } from "../session/feed.ts";
import { createStore, perKey, useStore } from "../store.ts";
import { Disclosure } from "../transcript/Disclosure.tsx";
import "./tasks.css";

const text = defineStrings({
  tasks: { en: "Tasks", zh: "任务" },
  progress: {
    en: (done: number, all: number) => `${done} of ${all} done`,
    zh: (done: number, all: number) => `已完成 ${done}/${all}`,
  },
  pending: { en: "To do", zh: "待办" },
  in_progress: { en: "In progress", zh: "进行中" },
  done: { en: "Done", zh: "已完成" },
  blocked: { en: "Blocked", zh: "受阻" },
  blockedBy: {
    en: (ids: number[]) => `Waits for ${ids.map((id) => `#${id}`).join(", ")}`,
    zh: (ids: number[]) => `等待 ${ids.map((id) => `#${id}`).join("、")}`,
  },
  bySubagent: { en: "A subagent has it", zh: "子代理在做" },
});

const GLYPHS = { pending: Circle, in_progress: CircleDot, done: CircleCheck, blocked: CircleDashed };

const unfoldedIn = perKey(() => createStore(false));

/** The session's checklist: one line with the task in hand, which unfolds to all of them. */
export function TaskPanel({ feed }: { feed: Feed }): ReactNode {
  const tasks = useStore(feed.store, ({ live }) => live?.tasks) ?? [];
  const open = useStore(unfoldedIn(feed.session));
  if (tasks.length === 0) return null;
  const remaining = tasks.filter(isOpen);
  const current = remaining.find(({ status }) => status === "in_progress") ?? remaining[0];

  return (
    <section className="tasks" aria-label={text.tasks}>
      <Disclosure open={open} onToggle={unfoldedIn(feed.session).set}>
        <span className="line-verb">{text.tasks}</span>
        <span className="truncate line-label spacer">{!open && current?.text}</span>
        <span className="meta">{text.progress(tasks.length - remaining.length, tasks.length)}</span>
      </Disclosure>
      {open && (
        <ol>
          {tasks.map((task) => (
            <TaskItem key={task.id} task={task} blockers={isOpen(task) ? blockersOf(task, tasks) : []} />
          ))}
        </ol>
      )}
      {open && remaining.length > 0 && (
        <Button variant="quiet" icon={Target} onClick={() => newGoal(feed.session)}>
          {goalText.fromSession}
        </Button>
      )}
    </section>
  );
}

function TaskItem({ task, blockers }: { task: Task; blockers: number[] }): ReactNode {
  if (task.status === "deleted") return null;
  const state = blockers.length > 0 ? "blocked" : task.status;
  const Glyph = GLYPHS[state];
  return (
    <li data-state={state}>
      <Glyph role="img" aria-label={text[state]} />
      <span className="meta">#{task.id}</span>
      <span className="spacer">{task.text}</span>
      {state === "blocked" && <span className="meta">{text.blockedBy(blockers)}</span>}
      {task.owner && task.owner !== "main" && <span className="meta">{text.bySubagent}</span>}
    </li>
  );
}
