import type { PendingRequest, Requests } from "../../connectors/index.ts";
import type { Gate, Goals, Store } from "../../goals/index.ts";
import { agentOf, detailOf, goalOf, openGates, wholeOf } from "../../goals/index.ts";
import { type AskedCall, inLanguage, type Language, type Need, reasonIn, type Text, t } from "../../protocol/index.ts";
import { needOf } from "../goals/announcer.ts";
import { gateHandlers } from "../goals/gates.ts";
import type { GoalService } from "../goals/service.ts";
import { sessionId } from "../sessions/catalog.ts";
import type { Sessions } from "../sessions/sessions.ts";

type Parts = Pick<Sessions, "needs"> & { goals: GoalService };

/** A request that is not yet in any language. */
type Draft = { id: string; title: Text; lines: Text[]; choices: Text[]; takesWords: boolean };

/** Nobody may say yes to what a card cannot show whole. */
const MAX_CARD_CHARS = 5000;
const MOST_CHOICES = 10;

/** The "Needs you" list for the cards. A press goes through the same handlers as a click in the window. */
export function createRequests(parts: Parts, { store }: Goals, language: () => Language): Requests {
  const handlers = gateHandlers(parts);

  function needWith(id: string): Need | undefined {
    const gate = store.gates.first("id = ? AND state = 'open'", id);
    return gate ? needOf(store, gate) : parts.needs.list().find((need) => need.id === id);
  }

  return {
    pendingFor(id, agent) {
      const goal = goalOf(store, id);
      const handle = agentOf(goal, agent).session;
      const session = handle && sessionId(goal.workspace, handle);
      const gates = openGates(store, id).filter(({ todo = "" }) => {
        return (store.todos.first("goal = ? AND id = ?", id, todo)?.agent ?? agent) === agent;
      });
      const own = parts.needs.list().filter((need) => need.session === session);
      const drafts = [
        ...own.map((need) => draftOf(need, language())),
        ...gates.map((gate) => gateDraft(store, gate, language())),
      ];
      return drafts.map((draft) => requestOf(draft, language()));
    },
    async decide(id, answer) {
      const need = needWith(id);
      if (!need) return false;
      if (need.kind === "approval") return parts.needs.reply(id, "approval", { allow: answer === 0 });
      const text = typeof answer === "string" ? answer : need.question.options[answer];
      return (
        text !== undefined &&
        handlers["need/answer"]({ need: id, text }, { viewing: null, gone: new AbortController().signal })
      );
    },
  };
}

function requestOf({ id, title, lines, choices, takesWords }: Draft, language: Language): PendingRequest {
  const say = (words: Text): string => inLanguage(words, language);
  const text = lines.map(say).join("\n");
  return text.length <= MAX_CARD_CHARS
    ? { id, text, takesWords, title: say(title), choices: choices.map(say) }
    : { id, text, takesWords: false, title: say(t("lark.card.too_long")), choices: [] };
}

function draftOf(need: Need, language: Language): Draft {
  if (need.kind !== "approval") return questionDraft(need.id, [need.question.question], need.question.options);
  const { id, request } = need;
  const choices = [t(request.covers_turn ? "lark.card.allow_turn" : "lark.card.allow_once"), t("lark.card.deny")];
  return { id, title: t("lark.card.approval"), lines: [describeCall(request, language)], choices, takesWords: false };
}

function gateDraft(store: Store, gate: Gate, language: Language): Draft {
  const { id, kind, text, i18n, cause, asked, options = [] } = gate;
  const detail = asked ? describeCall(asked, language) : (cause ?? detailOf(store, gate));
  const lines = [i18n ?? text, ...(detail ? ["", detail] : [])];
  if (kind === "question") return questionDraft(id, lines, options);
  return { id, title: t("lark.card.gate"), lines, choices: [t("lark.card.yes"), t("lark.card.no")], takesWords: false };
}

function describeCall({ tool, reason, also = [], preview }: AskedCall, language: Language): string {
  return [tool, ...[reason, ...also].map((each) => reasonIn(each, language)), wholeOf(preview)].join("\n");
}

function questionDraft(id: string, question: Text[], options: string[]): Draft {
  // A button's label may be cut short.
  const lines = [...question, ...options.map((option) => `- ${option}`)];
  return { id, title: t("lark.card.question"), lines, choices: options.slice(0, MOST_CHOICES), takesWords: true };
}
