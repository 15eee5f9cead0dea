import { expect, test } from "vitest";
import * as z from "zod";
import { digestOf } from "../../src/session/context/digest.ts";
import { trailOf } from "../../src/session/context/forget.ts";
import { nextView, type View } from "../../src/session/context/view.ts";
import { defineTool } from "../../src/session/tools/tool.ts";
import { batch, calls, says, thinking } from "../support/model.ts";
import { startSession } from "../support/session.ts";

const lines = (label, chars) =>
  Array.from({ length: chars / 40 }, (_, n) => `${label} line ${n} `.padEnd(39, "-")).join("\n");

const noise = defineTool({
  name: "noise",
  description: "Noise",
  input: z.object({ label: z.string(), chars: z.number(), file_path: z.string().optional() }),
  effect: () => ({ class: "read" }),
  run: ({ label, chars }) => ({ text: lines(label, chars) }),
});
const noises = (count, chars = 6000, label = "noise") =>
  Array.from({ length: count }, (_, n) => calls("noise", { label: `${label}${n}`, chars }));
const options = { tools: [noise], allowWrites: true };
const small = { contextCharLimit: 30_000 };

/** All that the last request says. It must have been cut. */
function lastRead(app) {
  const { messages } = app.model.requests.at(-1);
  const text = messages
    .flatMap((message) => [message.content, ...(message.tool_calls ?? []).map((call) => call.function.arguments)])
    .join("\n");
  expect(text).toMatch(/left out; recall (finds|"m)/);
  app.expectAccounted();
  return text;
}

test("the latest text of each file outlasts newer output, whichever tool gave it and however its path is spelled", async () => {
  const files = { "a.txt": lines("a", 3000) };
  const app = await startSession(
    [
      calls("read_file", { path: "a.txt" }),
      calls("noise", { label: "other-tool", chars: 2000, file_path: "b.txt" }),
      calls("write_file", { path: "c.txt", content: lines("c", 1000) }),
      calls("edit_file", { path: "a.txt", find: "a line 3 ", replacement: "a third " }),
      calls("read_file", { path: "./a.txt" }),
      calls("edit_file", { path: "a.txt", find: "a line 5 ", replacement: "" }),
      ...noises(15),
    ],
    { files, config: small },
  );

  await app.turn("go", options);

  const text = lastRead(app);
  expect(text.split("a line 70 ")).toHaveLength(2);
  for (const kept of ["a third ", '"find":"a line 5 "', lines("other-tool", 2000), "c line 12 "])
    expect(text).toContain(kept);
  expect(text).not.toContain("a line 3 -");
  expect(text).not.toContain("noise3 line");
});

test("a superseded read goes before older output does, and another page of the file supersedes nothing", async () => {
  const page = (offset) => calls("read_file", { path: "a.txt", offset, limit: 100 });
  const script = [
    page(101),
    ...noises(1, 2000, "old"),
    ...Array.from({ length: 7 }, (_, n) => ({ ...page(1 + (n % 2)), text: "Again." })),
  ];
  const app = await startSession(script, { files: { "a.txt": lines("a", 8000) }, config: small });

  await app.turn("go", options);

  const text = lastRead(app);
  expect(text).toContain("a line 150 ");
  expect(text).toContain(lines("old0", 2000));
  expect(text.split("a line 50 ").length).toBeLessThanOrEqual(3);
});

test("an answer and a reason to deny outlast the turn, and a loaded skill lasts through it", async () => {
  const person = {
    answer: () => "Use the blue one.",
    approve: async () => ({ allow: false, note: "Never touch legacy." }),
  };
  const files = {
    ".agents/skills/tidy/SKILL.md": `---\nname: tidy\ndescription: Tidies\n---\n${lines("skill", 8000)}`,
  };
  const reads = Array.from({ length: 12 }, (_, n) =>
    calls("noise", { label: `f${n}`, chars: 4000, file_path: `${n}` }),
  );
  const app = await startSession(
    [
      calls("ask_user", { question: "Which colour?" }),
      calls("write_file", { path: "legacy.txt", content: lines("denied", 4000) }),
      calls("skill", { name: "tidy" }),
      ...reads,
      says("Done."),
      ...reads,
    ],
    { files, ...person, config: small },
  );

  await app.turn("go", { tools: [noise] });
  expect(lastRead(app)).toContain(lines("skill", 8000));
  await app.turn("next", { tools: [noise] });

  const text = lastRead(app);
  for (const kept of ["Which colour?", "Use the blue one.", "Never touch legacy."]) expect(text).toContain(kept);
  for (const gone of ["denied line 50 ", "skill line 50 "]) expect(text).not.toContain(gone);
});

test("a correction during a step does not make a cut replace the results that the model has not seen", async () => {
  const app = await startSession(
    (_, index) => {
      if (index === 3) app.session.send("Only the tests, please.");
      return index < 3 ? noises(3)[index] : index === 3 ? noises(1, 18_000, "unseen")[0] : says("Done.");
    },
    { config: small },
  );

  await app.turn("go", options);

  expect(lastRead(app)).toContain(lines("unseen0", 18_000));
  expect(app.model.requests.at(-1).messages.at(-1).content).toBe("Only the tests, please.");
});

test("each cut is announced once, also over a restart, and the findings outlast later cuts, even in reasoning", async () => {
  const isWarned = ({ messages }) => messages.at(-1).content.includes("write down the findings");
  let findings = 0;
  const app = await startSession((request, index) => {
    const call = { ...noises(1, 17_000, `n${index}-`)[0], text: `Step ${index}. `.repeat(40) };
    if (isWarned(request) && findings++ === 0) return says("Finding 1.");
    if (index === 30) return says("Done.");
    return isWarned(request) ? thinking(`Finding ${findings}.`, call) : call;
  });

  await app.turn("go", options);
  await app.restart();
  await app.turn("go on", options);

  const { bodies } = app.model;
  const cuts = bodies.flatMap((body, index) => (index > 0 && body.length < bodies[index - 1].length ? index : []));
  expect(cuts.length).toBeGreaterThan(3);
  for (const index of cuts) expect(bodies[index - 1].split("write down the findings")).toHaveLength(2);
  app.expectAccounted();
  for (let number = 1; number < findings - 1; number++) expect(bodies.at(-1)).toContain(`Finding ${number}.`);
});

test("reasoning that a cut voids goes on as text where it is a reply's only note", async () => {
  const script = noises(8).map((call, index) => thinking(`Note ${index}.`, call));
  const app = await startSession(script, { config: small });

  await app.turn("go", {
    ...options,
    settings: { ...app.settings, model: { ...app.settings.model, api: "anthropic" } },
  });

  for (let index = 0; index < 4; index++) {
    expect(app.model.bodies.at(-1)).toContain(`Note ${index}.`);
    expect(app.model.bodies.at(-1)).not.toContain(`"thinking":"Note ${index}."`);
  }
  app.expectAccounted();
});

test("recall finds results that hold the words, whatever the model has said of them", async () => {
  const files = {
    "a.js": `const arrayLimit = 20;\n${lines("a", 2000)}\nif (options.comma) split();`,
    "b.js": "arrayLimit only",
  };
  const app = await startSession(
    [
      batch(["read_file", { path: "a.js" }], ["read_file", { path: "b.js" }]),
      {
        ...batch(["recall", { query: "arrayLimit comma" }], ["list_dir", { path: "." }]),
        text: "I look for arrayLimit comma.",
      },
      calls("recall", { query: "arrayLimit nowhere" }),
    ],
    { files },
  );

  await app.turn("go");

  const [, , all, , some] = app.results().map(({ content }) => content);
  expect(all).toMatch(/arrayLimit = 20.*options\.comma/s);
  expect(all).not.toContain("arrayLimit only");
  expect(some).toContain("arrayLimit only");
});

/** Makes a request after each step, with no model. `resultOf` gives the call's arguments and its result's fields. */
function play(steps, resultOf, wanted = {}) {
  const history = [];
  const say = (message) => history.push({ id: `m${history.length + 1}`, turn_id: "t", model: "m", ...message });
  const frame = { model: "m", options: {}, system: "s", tools: [] };
  const loadImage = () => ({ type: "image", mediaType: "image/png", base64: "AAAA" });
  const cuts = [];
  let view: View | undefined;
  say({ role: "user", author: "person", content: "go" });
  say({ role: "user", author: "longhaul", cause: "mode", content: "[Longhaul] Only plan." });
  for (let index = 0; index < steps; index++) {
    const { args = {}, ...result } = resultOf(index);
    const call = { id: `c${index}`, type: "function", function: { name: "look", arguments: JSON.stringify(args) } };
    say({ role: "assistant", content: "", tool_calls: [call] });
    say({ role: "tool", tool_call_id: call.id, ...result });
    const [next, change] = nextView(view, history, { frame, budget: 200_000, loadImage, ...wanted });
    view = next;
    if (change.cut) cuts.push({ ...change, view });
  }
  return { view, cuts };
}
const pictured = ({ pieces }) => pieces.reduce((sum, { images }) => sum + images, 0);

test("many images force a cut that keeps the latest few, and a model that cannot see gets none", () => {
  const shot = (index) => ({ content: `shot ${index}`, images: [`${index}.png`] });
  const [, cut] = play(25, shot).cuts;
  expect(cut.cut.cause).toBe("images");
  expect(pictured(cut.view)).toBe(4);
  expect(cut.add).toContainEqual({
    id: "m4",
    rule: "old_attachment",
    patch: { content: "shot 0\n[An image is left out.]", images: null },
  });
  expect(pictured(play(3, shot, { refusesImages: true }).view)).toBe(0);
});

test("a note that holds for the whole turn outlasts its cuts", () => {
  const { cuts } = play(60, (index) => ({ content: lines(index, 10_000), args: { path: `${index % 30}.txt` } }));
  expect(cuts.length).toBeGreaterThan(3);
  for (const { add } of cuts) expect(add).toContain("m2");
});

test("a file that was read through call_tool outlasts newer output too", async () => {
  const tools = Array.from({ length: 130 }, (_, n) => ({ ...noise, name: `tool${n}` }));
  const read = calls("call_tool", { name: "tool129", arguments: { label: "file", chars: 2000, file_path: "b.txt" } });
  const app = await startSession([read, ...noises(15)], { config: small });

  await app.turn("go", { tools: [noise, ...tools] });

  expect(lastRead(app)).toContain(lines("file", 2000));
});

test("the note on steps that are left out shows where it cuts a command short", () => {
  const call = {
    id: "c",
    type: "function",
    function: { name: "shell", arguments: '{"command":"python3 <<P\\nx = 1\\nP"}' },
  };
  const lead = { id: "m1", role: "assistant", content: "", tool_calls: [call] };
  const result = { id: "m2", role: "tool", tool_call_id: "c", content: "", detail: { kind: "command", exit_code: 0 } };
  const steps = [{ lead, results: [result] }];
  expect(digestOf(steps, trailOf(steps), () => undefined, true)).toContain("python3 <<P… (exit 0, m2)");
});
