import { Client, EventDispatcher, WSClient } from "@larksuiteoapi/node-sdk";
import { expect, onTestFinished, test } from "vitest";
import { APP, DOCUMENT, OWNER, startLark } from "../support/lark.ts";

// The vendor's own client, unmodified, takes the fake for the service. That also proves our frame codec, which it uses.

const quiet = () => {};
const logger = { error: quiet, warn: quiet, info: quiet, debug: quiet, trace: quiet };

async function start() {
  const lark = await startLark();
  onTestFinished(lark.close);
  return { lark, settings: { appId: APP.id, appSecret: APP.secret, domain: lark.url, logger } };
}

test("the official Client replies, reads back, and lists messages, chats, scopes and comments", async () => {
  const { lark, settings } = await start();
  const client = new Client(settings);
  const asked = lark.write("status?");
  const content = JSON.stringify({ zh_cn: { content: [[{ tag: "text", text: "Fine" }]] } });
  const reply = () =>
    client.im.message.reply({
      path: { message_id: asked },
      data: { msg_type: "post", content, uuid: "u", reply_in_thread: true },
    });
  const { message_id = "", thread_id = "" } = (await reply()).data ?? {};
  expect((await reply()).data?.message_id).toBe(message_id);
  expect((await client.im.message.get({ path: { message_id } })).data?.items?.[0].body?.content).toContain("Fine");

  const list = async (container_id_type: string, container_id: string) =>
    (await client.im.message.list({ params: { container_id_type, container_id } })).data?.items?.map(
      (one) => one.message_id,
    );
  expect(await list("chat", "oc_team")).toEqual([asked]);
  expect(await list("thread", thread_id)).toEqual([asked, message_id]);
  expect((await client.im.chat.list()).data?.items).toEqual([
    { chat_id: "oc_team", name: "Team" },
    { chat_id: "oc_2", name: "Others" },
  ]);
  expect((await client.application.scope.list()).data?.scopes?.[0].grant_status).toBe(1);

  const comment_id = await lark.comment("Why?", { quote: "cent" });
  const [path, params] = [{ file_token: DOCUMENT, comment_id }, { file_type: "docx" } as const];
  expect((await client.drive.fileComment.list({ path, params })).data?.items).toMatchObject([
    { comment_id, quote: "cent" },
  ]);
  expect((await client.drive.fileCommentReply.list({ path, params })).data?.items).toMatchObject([{ user_id: OWNER }]);
  const document = { path: { document_id: DOCUMENT } };
  expect((await client.docx.document.get(document)).data?.document?.revision_id).toBe(1);
  expect((await client.docx.document.rawContent(document)).data?.content).toContain("Bills");
});

test("the official WSClient acks messages, comments and presses, joins a split event, and reconnects", async () => {
  const { lark, settings } = await start();
  const heard: string[] = [];
  const eventDispatcher = new EventDispatcher({ logger }).register({
    "im.message.receive_v1": ({ message }) => void heard.push(JSON.parse(message.content).text),
    "drive.notice.comment_add_v1": () => void heard.push("comment"),
    "card.action.trigger": () => ({ toast: { type: "success" } }),
  });
  const client = new WSClient(settings);
  onTestFinished(() => client.close());
  await client.start({ eventDispatcher });
  await lark.until(() => lark.stats.pings.length);

  const id = lark.write("分成三份");
  expect(await lark.announce(id, { parts: 3 })).toMatchObject({ code: 200 });
  await lark.comment("Why?");
  expect(await lark.press(id, {})).toMatchObject({ code: 200, data: { toast: { type: "success" } } });
  lark.drop();
  // The SDK misses a frame that arrives with the handshake, so wait until it has spoken.
  await lark.until(() => lark.stats.pings.length === 2);
  await lark.say("again");
  expect([...new Set(heard)]).toEqual(["@_user_1 分成三份", "comment", "@_user_1 again"]);
});
