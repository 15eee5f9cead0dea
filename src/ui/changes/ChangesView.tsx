import { ArchiveRestore, Undo2 } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import type { Asked, FileChange, TurnChanges } from "../../protocol/index.ts";
import { describeCommand, useCommand } from "../app/commands.ts";
import { type ChangesTarget, goBack, showChanges, showConversation } from "../app/navigation.ts";
import { formatTime } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import { Empty } from "../kit/Empty.tsx";
import { Input } from "../kit/Field.tsx";
import { Problem } from "../kit/Problem.tsx";
import { Select } from "../kit/Select.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import type { Feed } from "../session/feed.ts";
import { GoalComments, SessionComments } from "./CommentBar.tsx";
import { commentText } from "./comment-strings.ts";
import { FileList } from "./FileList.tsx";
import { FilePane } from "./FilePane.tsx";
import { useHunkUndo } from "./HunkUndo.tsx";
import { RemovedDialog } from "./RemovedDialog.tsx";
import { text } from "./strings.ts";
import { undoing } from "./undoing.ts";
import "./changes.css";

const NAME_LENGTH = 48;

/** Fills the content area under the header. */
export function ChangesView({ feed, target }: { feed: Feed; target: ChangesTarget }): ReactNode {
  const { session } = feed;
  const { data: changes, failure } = useEngineQuery("changes/list", { session });
  const questions = useEngineQuery("history/questions", { session }).data ?? [];
  // An agent's session shows its goal's work, so comments here are for the goal.
  const { data: goal } = useEngineQuery("goal/of_session", { session });
  const hunkUndo = useHunkUndo(session);
  const [filter, setFilter] = useState("");
  const [showsRemoved, setShowsRemoved] = useState(false);
  const bar = useRef<HTMLDivElement>(null);
  useCommand("find", () => bar.current?.querySelector<HTMLElement>("input[type=search]")?.focus());

  const turns = changes?.turns.filter(({ files, repository }) => files.length > 0 || repository) ?? [];
  const turn = turns.find(({ turn_id }) => turn_id === target.turn);
  const all = turn?.files ?? changes?.total;
  const files = useMemo(() => filterFiles(all ?? [], filter), [all, filter]);
  const chosen = files.find(({ path }) => path === target.path) ?? files[0];
  if (failure) return <Problem failure={failure} />;
  if (!changes) return null;

  const nameOf = (id: string): string =>
    wordsFor(
      turns.find(({ turn_id }) => turn_id === id),
      turns,
      questions,
    );
  const scopes = turns.toReversed().map((each) => ({ value: each.turn_id, label: turnLabel(each, turns, questions) }));
  return (
    <section className="changes" aria-label={describeCommand("changes").label}>
      <div className="changes-bar" ref={bar}>
        <Select
          label={text.scope}
          value={turn?.turn_id ?? ""}
          options={[{ value: "", label: text.wholeSession }, ...scopes]}
          onChange={(id) => showChanges({ turn: id || undefined, path: chosen?.path })}
        />
        <output className="meta spacer">{text.fileCount(files.length)}</output>
        <Input
          type="search"
          aria-label={text.filter}
          placeholder={text.filter}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        <Button variant="quiet" icon={ArchiveRestore} onClick={() => setShowsRemoved(true)}>
          {text.removed}
        </Button>
        {turn && <UndoButton session={session} turn={turn} />}
      </div>
      {showsRemoved && <RemovedDialog session={session} onClose={() => setShowsRemoved(false)} />}
      {chosen && (
        <div className="changes-body">
          <FileList files={files} chosen={chosen} onChoose={(path) => showChanges({ turn: turn?.turn_id, path })} />
          <FilePane
            session={session}
            owner={goal?.id ?? session}
            turn={turn?.turn_id}
            path={chosen.path}
            hunkUndo={hunkUndo}
            nameOf={nameOf}
          />
        </div>
      )}
      {!chosen && filter && (
        <Empty action={<Button onClick={() => setFilter("")}>{text.clearFilter}</Button>}>{text.noMatch}</Empty>
      )}
      {!chosen && !filter && (
        <Empty action={<Button onClick={() => showConversation()}>{text.back}</Button>}>{text.noChanges}</Empty>
      )}
      {hunkUndo.strip}
      {goal ? <GoalComments goal={goal.id} onSent={goBack} /> : <SessionComments session={session} />}
    </section>
  );
}

function UndoButton({ session, turn }: { session: string; turn: TurnChanges }): ReactNode {
  const kind = turn.kind === "undo" ? "undoUndo" : "undoTurn";
  return (
    <Button icon={Undo2} onClick={() => undoing.set({ kind, session, turn_id: turn.turn_id })}>
      {turn.left ? text.finish : text[kind]}
    </Button>
  );
}

/** The files that match the filter. A folder is listed only if none of its contents changed. */
function filterFiles(files: FileChange[], filter: string): FileChange[] {
  const parents = new Set(files.map(({ path }) => path.slice(0, Math.max(0, path.lastIndexOf("/")))));
  const wanted = filter.trim().toLowerCase();
  return files.filter(
    ({ path, kind }) => !(kind === "folder" && parents.has(path)) && path.toLowerCase().includes(wanted),
  );
}

/** A turn goes by the first line of the person's last message before it, and an undo by what it undid. */
function wordsFor(turn: TurnChanges | undefined, turns: TurnChanges[], questions: Asked[]): string {
  if (!turn) return text.anUndo;
  const { kind, part, undoes } = turn;
  if (kind === "turn")
    return (
      questions
        .findLast(({ at }) => at <= turn.at)
        ?.text.trim()
        .split("\n")[0] ?? ""
    );
  if (part)
    return text.undoOf(part.lines ? commentText.heading(part.path, commentText.lines(...part.lines)) : part.path);
  const undone = turns.find(({ turn_id }) => undoes?.includes(turn_id));
  return undone ? text.undoOf(wordsFor(undone, turns, questions)) : text.anUndo;
}

function turnLabel(turn: TurnChanges, turns: TurnChanges[], questions: Asked[]): string {
  const words = wordsFor(turn, turns, questions);
  const name = `${formatTime(turn.at)} · ${words.length > NAME_LENGTH ? `${words.slice(0, NAME_LENGTH)}…` : words}`;
  if (turn.left) return text.partlyUndoneTurn(name);
  return turn.undone ? text.undoneTurn(name) : name;
}
