import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listen } from "../model/support.ts";
import { connectClient, hostEngine, startApp } from "../support/engine.ts";
import { fails, says } from "../support/model.ts";

const KEY = "sk-canary-5d1e0b";

test("a key is used at its own address only, and never comes back", async () => {
  const script = [fails(401, { message: `Wrong key ${KEY}` }), says("OK")];
  const { api, events, model, home } = await startApp({ script });
  const draft = { name: "mine", profile: { baseUrl: model.url, model: "m" } };
  const refused = await api["model/test"]({ ...draft, apiKey: KEY });
  expect(refused).toMatchObject({ ok: false, failure: { code: "bad_key" } });

  const saved = await api["model/save"]({ ...draft, apiKey: ` ${KEY}\n` });
  expect(saved).toMatchObject({ profile: "mine", profiles: [{ has_key: false }, { name: "mine", has_key: true }] });
  expect(await api["model/test"](draft)).toMatchObject({ ok: true });
  await api["model/test"]({ ...draft, profile: { baseUrl: `${model.url}/other`, model: "m" } });
  expect(model.headers.map(({ authorization }) => authorization)).toEqual([
    `Bearer ${KEY}`,
    `Bearer ${KEY}`,
    undefined,
  ]);
  expect(JSON.stringify([refused, saved, events, readFileSync(join(home, "config.json"), "utf8")])).not.toContain(KEY);

  await api["settings/update"]({ profile: "test" });
  expect(await api["model/delete"]({ name: "mine" })).toMatchObject({ profile: "test" });
  expect(readFileSync(join(home, "keys.json"), "utf8")).not.toContain("mine");
});

test("changes made together are all kept, and bad ones are refused by name", async () => {
  const { api } = await startApp();
  const update = api["settings/update"];
  await Promise.all([update({ maxSteps: 7 }), update({ legacyEncoding: "gbk" }), update({ shell: "bash" })]);
  await expect(update({ maxSteps: 0 })).rejects.toThrow(/maxSteps/);
  await expect(update({ legacyEncoding: "klingon" })).rejects.toThrow(/klingon/);
  await expect(update({ profile: "nobody" })).rejects.toThrow(/nobody/);
  const settings = await update({ shell: null });
  expect([settings.limits.maxSteps, settings.legacyEncoding, settings.shell]).toEqual([7, "gbk", undefined]);
});

test("a local server's models are listed, and one that is not running is named", async () => {
  const server = createServer(({ url }, response) => response.end(JSON.stringify({ data: [{ id: url }] })));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1/`;
  const { api } = await startApp();
  expect(await api["model/discover"]({ baseUrl })).toEqual(["/v1/models"]);
  server.close().closeAllConnections();
  await expect(api["model/discover"]({ baseUrl })).rejects.toMatchObject({ code: "network" });
});

test("a list of models is asked for with the typed key, or the one that is saved for that address", async () => {
  const server = createServer(({ headers }, response) => {
    response.writeHead(headers.authorization === `Bearer ${KEY}` ? 200 : 401);
    response.end(headers.authorization ? '{"data":[{"id":"m"}]}' : "");
  });
  const baseUrl = `http://127.0.0.1:${await listen(server)}/v1`;
  const { api } = await startApp();
  expect(await api["model/discover"]({ baseUrl, apiKey: KEY })).toEqual(["m"]);
  await api["model/save"]({ name: "mine", profile: { baseUrl, model: "m" }, apiKey: KEY });
  expect(await api["model/discover"]({ baseUrl, name: "mine" })).toEqual(["m"]);
  const elsewhere = api["model/discover"]({ baseUrl: `${baseUrl}/other`, name: "mine" });
  await expect(elsewhere).rejects.toMatchObject({ code: "bad_key" });
});

test("preferences, drafts and unread results outlive the engine", async () => {
  const before = await startApp();
  await before.turn(before.session, "hello");
  await before.api["preferences/set"]({ language: "zh", layout: { pane: 400 } });
  await before.api["preferences/set"]({ theme: "dark", layout: { sidebar: false } });
  await before.api["draft/set"]({ key: before.session, text: "半句话" });
  await before.stop();

  const { api } = connectClient((await hostEngine(before.home)).address);
  const layout = { pane: 400, sidebar: false };
  expect(await api["preferences/get"]({})).toEqual({ language: "zh", theme: "dark", session: null, layout });
  expect(await api["draft/list"]({})).toEqual({ [before.session]: "半句话" });
  expect(await api["session/list"]({})).toMatchObject([{ status: "unread" }]);
});

test("folders are browsed, files are found for @, and a workspace that was moved says so", async () => {
  const files = { "src/Report.md": "", "report/old.txt": "", "src/rope.ts": "", "项目 (新)/a.txt": "" };
  const { api, workspace } = await startApp({ files });
  const { folders } = await api["workspace/browse"]({ path: workspace });
  expect(folders.map(({ name }) => name).sort()).toEqual(["report", "src", "项目 (新)"]);
  const search = (query: string) => api["workspace/listFiles"]({ workspace, query });
  expect(await search("REPORT")).toEqual(["src/Report.md", "report/old.txt"]);
  expect(await search("srope")).toEqual(["src/rope.ts"]);
  await expect(api["workspace/add"]({ path: "src" })).rejects.toThrow(/whole path/);

  rmSync(workspace, { recursive: true });
  expect(await api["workspace/list"]({})).toMatchObject([{ problem: expect.stringContaining("not a folder") }]);
  await api["workspace/remove"]({ path: workspace });
  expect(await api["session/list"]({})).toEqual([]);
  expect(await api["workspace/list"]({})).toEqual([]);
});
