import type { Connector, Incoming, Outgoing } from "../contract.ts";
import type { App } from "../store.ts";
import type { Api } from "./api.ts";
import { grantedAmong } from "./scopes.ts";
import { readsAs, replyText, signed } from "./text.ts";

type Element = { text_run?: { text: string }; person?: { user_id: string }; docs_link?: { url: string } };
type CommentReply = { reply_id: string; user_id: string; create_time: number; content: { elements: Element[] } };

/** Its own text is the first of its replies. `has_more` is about those. */
type Comment = {
  comment_id: string;
  is_solved?: boolean;
  is_whole?: boolean;
  quote?: string;
  has_more?: boolean;
  reply_list: { replies: CommentReply[] };
};

const DOCX = { file_type: "docx" };
const PAGES = 10;
const CHAIN_LENGTH = 10;
const LONGEST_REPLY = 700;
/** Lark may announce only the comments that mention the bot. This costs 720 calls a month. */
const POLL_MS = 60 * 60_000;

function commentsPath(document: string): string {
  return `drive/v1/files/${document}/comments`;
}

/** Rejects if there is no such document, or the app was not added to it. */
export async function tryComments(api: Api, document: string): Promise<void> {
  await api.get(commentsPath(document), { ...DOCX, page_size: 1 });
}

export function commentConnector(api: Api, app: App, document: string): Connector {
  const capabilities = grantedAmong(app, ["comment_list", "comment_reply", "comment_notices"]);
  const path = commentsPath(document);
  const repliesPath = (comment: string): string => `${path}/${encodeURIComponent(comment)}/replies`;
  const textOf = (reply: Outgoing): string => signed(replyText(reply, LONGEST_REPLY), reply.key);
  const list = <Item>(at: string): Promise<{ items: Item[]; complete: boolean }> =>
    api.list<Item>(at, { ...DOCX, page_size: 100 }, PAGES);

  async function findReply(reply: Outgoing): Promise<string | undefined> {
    const { id, standalone } = reply.target;
    const replies = standalone
      ? (await list<Comment>(path)).items.flatMap(({ reply_list }) => reply_list.replies)
      : (await list<CommentReply>(repliesPath(id))).items;
    return replies.find((item) => readsAs(textOfReply(item, app), textOf(reply)))?.reply_id;
  }

  /** A reply has no uuid, so after an unknown result we look before sending again. */
  async function send(reply: Outgoing): Promise<string> {
    const earlier = reply.tried_at && (await findReply(reply));
    if (earlier) return earlier;
    const content = { elements: [{ type: "text_run", text_run: { text: textOf(reply) } }] };
    if (!reply.target.standalone) {
      return (await api.send<CommentReply>("POST", repliesPath(reply.target.id), { content }, DOCX)).reply_id;
    }
    // A comment on the whole document takes no replies, so the answer is another.
    return (await api.send<Comment>("POST", path, { reply_list: { replies: [{ content }] } }, DOCX)).comment_id;
  }

  const readBack = async (reply: Outgoing): Promise<boolean> => (await findReply(reply)) !== undefined;
  return {
    capabilities,
    pollMs: POLL_MS,
    // The list has no filter by time. The true cursor is the set of replies that the inbox has seen.
    async catchUp() {
      const { items, complete } = await list<Comment>(path);
      const events: Incoming[] = [];
      for (const comment of items) {
        const isCutShort = comment.has_more && !comment.is_solved;
        const replies = isCutShort ? (await list<CommentReply>(repliesPath(comment.comment_id))).items : undefined;
        events.push(...eventsOf(comment, replies ?? comment.reply_list.replies, app));
      }
      return { events: events.sort((a, b) => a.created_at - b.created_at), complete };
    },
    replies: capabilities.includes("comment_reply")
      ? { send: async (reply) => ({ id: await send(reply) }), readBack }
      : undefined,
  };
}

function textOfReply({ content }: CommentReply, { bot }: App): string {
  const words = content.elements.map(({ text_run, person, docs_link }) =>
    person && person.user_id !== bot ? "@someone" : (text_run?.text ?? docs_link?.url ?? ""),
  );
  return words.join("").trim();
}

function eventsOf(comment: Comment, replies: CommentReply[], app: App): Incoming[] {
  const solved = comment.is_solved ? "solved" : undefined;
  return replies.map((item, index) => ({
    id: `${comment.comment_id}/${item.reply_id}`,
    created_at: item.create_time * 1000,
    author: item.user_id,
    text: textOfReply(item, app),
    addressed: item.content.elements.some(({ person }) => person?.user_id === app.bot),
    parent: replies[index - 1]?.reply_id,
    target: { id: comment.comment_id, standalone: comment.is_whole },
    context: {
      anchor: comment.quote || undefined,
      chain: replies.slice(Math.max(0, index - CHAIN_LENGTH), index).map((earlier) => textOfReply(earlier, app)),
    },
    unfit: item.user_id === app.bot ? "not_a_person" : solved,
  }));
}
