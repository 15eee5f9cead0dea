import type { serveSockets } from "./lark-socket.ts";
import { APP, type Call, OWNER, pageOf, type Route, refuse, type State } from "./lark-state.ts";

type Content = { elements: { type: string; text_run?: { text: string }; person?: { user_id: string } }[] };
type Remark = { reply_id: string; user_id: string; create_time: number; content: Content };
type Comment = { comment_id: string; is_solved: boolean; is_whole: boolean; quote: string; replies: Remark[] };

/** Without a `quote` it is on the whole document. `on` is the comment that it replies to. */
export type Commenting = { from?: string; mention?: boolean; quote?: string; on?: string };

export const DOCUMENT = "doxcnPlan";
const REPLIES_IN_LIST = 2;

/** One document, and comments of which the solved and the whole-document ones take no replies. */
export function createDocuments(state: State, { push }: ReturnType<typeof serveSockets>) {
  const document = { revision_id: 1, title: "Plan", body: "Bills are split to the cent." };
  const comments: Comment[] = [];
  const find = (id: string) => comments.find(({ comment_id }) => comment_id === id) ?? refuse(1069307, 404);

  function remark(comment: Comment, user_id: string, content: Content) {
    const made = { reply_id: state.newId("70"), user_id, content, create_time: Math.floor(Date.now() / 1000) };
    comment.replies.push(made);
    return made;
  }

  function start(quote = "") {
    comments.push({ comment_id: state.newId("69"), is_solved: false, is_whole: !quote, quote, replies: [] });
    return comments[comments.length - 1];
  }

  function listed({ replies, ...comment }: Comment) {
    return {
      ...comment,
      has_more: replies.length > REPLIES_IN_LIST,
      reply_list: { replies: replies.slice(0, REPLIES_IN_LIST) },
    };
  }

  function reply({ params, body }: Call) {
    const comment = find(params[1]);
    return comment.is_solved || comment.is_whole ? refuse(1069302) : remark(comment, APP.bot, body.content);
  }

  function create({ body }: Call) {
    const comment = start();
    remark(comment, APP.bot, (body.reply_list as { replies: Remark[] }).replies[0].content);
    return listed(comment);
  }

  function route(name: string, pattern: RegExp, scope: string, answer: Route["answer"]): Route {
    const checked = (call: Call) => ((call.params[0] ?? DOCUMENT) === DOCUMENT ? answer(call) : refuse(1770002, 404));
    return { name, pattern, scopes: [scope], answer: checked };
  }

  const [body, read, write] = ["docx:document:readonly", "docs:document.comment:read", "docs:document.comment:create"];
  const routes = [
    route("wiki", /^GET wiki\/v2\/spaces\/get_node$/, "wiki:node:read", () => ({
      node: { obj_token: DOCUMENT, obj_type: "docx" },
    })),
    route("document", /^GET docx\/v1\/documents\/(\w+)$/, body, () => ({ document: { ...document, body: undefined } })),
    route("body", /^GET docx\/v1\/documents\/(\w+)\/raw_content$/, body, () => ({ content: document.body })),
    route("comments", /^GET drive\/v1\/files\/(\w+)\/comments$/, read, ({ query }) =>
      pageOf(comments.map(listed), query, 100),
    ),
    route("remarks", /^GET drive\/v1\/files\/(\w+)\/comments\/(\w+)\/replies$/, read, ({ params, query }) =>
      pageOf(find(params[1]).replies, query, 100),
    ),
    route("remark", /^POST drive\/v1\/files\/(\w+)\/comments\/(\w+)\/replies$/, write, reply),
    route("comment", /^POST drive\/v1\/files\/(\w+)\/comments$/, write, create),
  ];

  return {
    routes,
    comments,
    edit: (text: string) => Object.assign(document, { body: text, revision_id: document.revision_id + 1 }),
    /** A person comments. Lark gives notice only if the bot is mentioned. */
    async comment(text: string, { from = OWNER, mention = true, quote, on }: Commenting = {}) {
      const comment = on ? find(on) : start(quote);
      const person = mention ? [{ type: "person", person: { user_id: APP.bot } }] : [];
      const { reply_id } = remark(comment, from, { elements: [...person, { type: "text_run", text_run: { text } }] });
      const notice_meta = { file_token: DOCUMENT, file_type: "docx", from_user_id: { open_id: from } };
      const notice = { comment_id: comment.comment_id, reply_id, is_mentioned: true, notice_meta };
      if (mention) await push("drive.notice.comment_add_v1", notice);
      return comment.comment_id;
    },
    /** What the bot has written on the document. */
    remarks: () =>
      comments.flatMap(({ comment_id, replies }) =>
        replies
          .filter(({ user_id }) => user_id === APP.bot)
          .map(({ content }) => ({ comment_id, text: content.elements[0].text_run?.text ?? "" })),
      ),
  };
}
