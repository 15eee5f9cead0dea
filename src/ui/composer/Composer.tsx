import { ArrowUp, AtSign, ListEnd, Square, SquareSlash } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { Input, SessionSummary } from "../../protocol/index.ts";
import { isAcp } from "../../protocol/index.ts";
import { describeCommand } from "../app/commands.ts";
import { isOfSession, showConversation, view } from "../app/navigation.ts";
import { useHost } from "../attached/directory.ts";
import { AttachButton, Attached } from "../attachments/Attach.tsx";
import { attachedTo, attachingTo, filesOf, pasteFiles } from "../attachments/attachments.ts";
import { CopySwitch } from "../copy/CopySwitch.tsx";
import { Button, IconButton } from "../kit/Button.tsx";
import { pressed } from "../kit/keys.ts";
import { Options } from "../kit/Options.tsx";
import { Tooltip } from "../kit/Tooltip.tsx";
import { ModeSwitch } from "../permissions/ModeSwitch.tsx";
import { isModeKey, nextMode } from "../permissions/modes.ts";
import { PlanOffer } from "../permissions/PlanOffer.tsx";
import { useList } from "../query/hooks.ts";
import { AcpNote } from "../runtimes/AcpNote.tsx";
import { RuntimeButton } from "../runtimes/RuntimeButton.tsx";
import { stopTurn } from "../session/actions.ts";
import { isAtWork } from "../session/activity.ts";
import { askToNotify } from "../session/attention.ts";
import type { Feed } from "../session/feed.ts";
import { text as skillText } from "../skills/strings.ts";
import { useStore } from "../store.ts";
import { followLatest } from "../transcript/reading.ts";
import { answerWithDraft, draftOf, sendDraft } from "./drafts.ts";
import { ModelPicker } from "./ModelPicker.tsx";
import { text } from "./strings.ts";
import { useSuggestions } from "./suggestions.ts";
import "./composer.css";

export function Composer({ session, feed }: { session: SessionSummary; feed: Feed }): ReactNode {
  const draft = useStore(draftOf(session.id));
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const menuId = useId();
  const suggestions = useSuggestions(session, draft.slice(0, caret), replaceBeforeCaret);
  const atWork = isAtWork(session.status);
  // A host brings its own model, mode and skills, and is offered only what it has declared.
  const host = useHost(session.id);
  const isOurs = session.runtime !== "attached";
  const steers = atWork && (host?.capabilities.live_steering ?? !isAcp(session.runtime));
  const attaching = useStore(attachingTo(session.id)) > 0;
  const hasImages = useStore(attachedTo(session.id)).length > 0;
  const hasFiles = useStore(filesOf(session.id)).length > 0;
  const blank = draft.trim() === "" && !hasImages && !hasFiles;
  const need = useList("need/list", (all) => all.find((each) => each.session === session.id));
  // An answer cannot hold an image, so a message with one is sent as usual.
  const question = need?.kind === "question" && !need.gate && !hasImages ? need.id : undefined;

  useEffect(() => {
    // On a goal's screen the composer can appear at any moment, so there it does not take the focus.
    if (!isOfSession(view.get())) return;
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, []);

  function takeText(element: HTMLTextAreaElement): void {
    draftOf(session.id).set(element.value);
    setCaret(element.selectionEnd);
  }

  function replaceBeforeCaret(count: number, insert: string): void {
    const element = field.current;
    if (!element) return;
    element.focus();
    element.setRangeText(insert, element.selectionEnd - count, element.selectionEnd, "end");
    takeText(element);
  }

  function send(delivery: Input["delivery"]): void {
    if (blank || attaching) return;
    if (question && delivery === "steer") void answerWithDraft(session.id, question);
    // With nothing under way there is no turn to wait for, and older queued messages must not go first.
    else if (isOurs) void sendDraft(session.id, atWork ? delivery : "steer");
    else void sendDraft(session.id, steers ? delivery : "queue");
    askToNotify();
    followLatest(session.id);
    if (isOfSession(view.get())) showConversation();
    field.current?.focus();
  }

  function offerSkills(): void {
    const invocation = /^\/\S* ?/.exec(draft)?.[0] ?? "";
    field.current?.setSelectionRange(invocation.length, invocation.length);
    replaceBeforeCaret(invocation.length, "/");
  }

  function recallLast(): void {
    const last = feed.store.get().page?.messages.findLast((each) => each.role === "user" && each.author === "person");
    if (last) replaceBeforeCaret(0, last.content);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (suggestions.takeKey(event)) event.stopPropagation();
    // An Enter that is still held from answering a card must not send the draft too.
    else if (pressed(event, "Enter") && event.repeat) event.preventDefault();
    else if (pressed(event, "Enter")) send("steer");
    else if (pressed(event, "Alt+Enter")) send("queue");
    else if (pressed(event, "ArrowUp") && draft === "") recallLast();
    else if (isModeKey(event) && isOurs && !session.read_only) nextMode(session);
    else return;
    event.preventDefault();
  }

  const suggesting = suggestions.items.length > 0;
  const invitation = session.title ? text.next : text.first;
  const [hint, action] = steers ? [text.steerHint, text.steer] : [invitation, text.send];
  return (
    <div className="composer" data-pane>
      {suggesting && (
        <Options
          id={menuId}
          label={suggestions.title}
          className="popup menu suggestions"
          items={suggestions.items}
          active={suggestions.active}
          onChoose={suggestions.choose}
        >
          {({ label, detail, insert }) => (
            <>
              <span className="truncate">{label}</span>
              <span className={insert ? "truncate meta spacer" : "meta spacer tone-failed"}>{detail}</span>
            </>
          )}
        </Options>
      )}
      <PlanOffer session={session} feed={feed} replying={!blank} onAccept={() => field.current?.focus()} />
      <Attached session={session.id} />
      {isAcp(session.runtime) && <AcpNote kind={session.runtime} />}
      <textarea
        ref={field}
        rows={1}
        aria-label={text.message}
        aria-controls={suggesting ? menuId : undefined}
        aria-activedescendant={suggesting ? `${menuId}-${suggestions.active}` : undefined}
        placeholder={question ? text.answerHint : hint}
        value={draft}
        onChange={(event) => takeText(event.target)}
        onSelect={(event) => setCaret(event.currentTarget.selectionEnd)}
        onKeyDown={onKeyDown}
        onPaste={(event) => isOurs && pasteFiles(session.id, event)}
      />
      <div className="composer-bar">
        <IconButton
          icon={AtSign}
          label={text.mention}
          onClick={() => replaceBeforeCaret(0, /\S$/.test(draft.slice(0, caret)) ? " @" : "@")}
        />
        {isOurs && (
          <>
            <IconButton icon={SquareSlash} label={skillText.use} onClick={offerSkills} />
            <AttachButton session={session.id} />
            {!session.read_only && <CopySwitch session={session} />}
            {!session.read_only && <ModeSwitch session={session} messageBox={field} />}
            {!session.read_only && !isAcp(session.runtime) && <ModelPicker session={session} messageBox={field} />}
            <RuntimeButton session={session} />
          </>
        )}
        <span className="spacer" />
        {steers && !blank && (
          <Tooltip label={text.queueHint} keys="Alt+Enter">
            <Button variant="quiet" icon={ListEnd} onClick={() => send("queue")}>
              {text.queue}
            </Button>
          </Tooltip>
        )}
        {(!steers || !blank) && (
          <IconButton
            variant="primary"
            icon={ArrowUp}
            label={question ? text.answer : action}
            keys="Enter"
            disabled={blank || attaching}
            onClick={() => send("steer")}
          />
        )}
        {atWork && (host?.capabilities.interrupt ?? true) && (
          <IconButton
            variant="plain"
            className="composer-stop"
            icon={Square}
            {...describeCommand("stop")}
            // Stop appears where Send was, so the second click of a double click is ignored.
            onClick={(event) => event.detail < 2 && stopTurn(session.id)}
          />
        )}
      </div>
    </div>
  );
}
