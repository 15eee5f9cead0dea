import type { ServedMessage } from "../../model/index.ts";
import { type GoalDraft, goalDraft } from "../../protocol/index.ts";
import { FAULT, FIX, makeDemoFolder } from "../demo/project.ts";
import type { ScriptedReply } from "../demo/script.ts";
import type { Workspaces } from "../workspaces.ts";

// Three agents work at once. One fails its check at first, and the other two add to the same line of one file.

const en = {
  objective: "Demo: finish the bill splitter",
  split: "Fix split.mjs so that the shares add up to the bill.",
  tip: "Add tip(), and export it from index.mjs.",
  money: "Add money(), and export it from index.mjs.",
  guess: "This demo's model is a script; the check is real. Rounding looks like the fault, so I will round down.",
  claim: "That should do it.",
  mend: "The check shows that cents are still lost. The ones left over have to be handed out.",
  done: "The cents that are left over now go one each to the first people.",
  add: "I work in my own copy of the folder. I will write the function, and add it to index.mjs.",
  added: "It is written and exported.",
  resolve: "Another agent added its export on the same line. Both are needed, so I will keep both.",
  resolved: "index.mjs now exports all three functions.",
};

const zh: typeof en = {
  objective: "演示：完成分账工具",
  split: "修改 split.mjs，让各人所付之和等于总额。",
  tip: "添加 tip()，并从 index.mjs 导出。",
  money: "添加 money()，并从 index.mjs 导出。",
  guess: "这个演示的模型是预设脚本，检查是真的。问题像是出在四舍五入，我改成向下取整。",
  claim: "这样应该可以了。",
  mend: "检查显示仍然少了几分钱。余下的零头必须分出去。",
  done: "余下的零头现在依次分给前面的人，每人一分。",
  add: "我在自己的那份副本里工作。先写好函数，再把它加进 index.mjs。",
  added: "函数已写好并导出。",
  resolve: "另一个智能体在同一行加了它的导出。两个都需要，所以我都保留。",
  resolved: "index.mjs 现在导出了全部三个函数。",
};

const FEATURES = {
  tip: { code: "(cents, percent) => Math.round((cents * percent) / 100)", call: "tip(2000, 15)", gives: "300" },
  money: { code: '(cents) => "$" + (cents / 100).toFixed(2)', call: "money(1050)", gives: '"$10.50"' },
};

const HALF_FIXED = FAULT.replace("round", "floor");

type Todo = "split" | keyof typeof FEATURES;
type Call = [name: string, args: object];
/** What the agent says as it makes its calls, and once they have run. */
type Work = { before: string; calls: Call[]; after: string };

const TODOS: Todo[] = ["split", "tip", "money"];

const exportOf = (name: string): string => `export { ${name} } from "./${name}.mjs";\n`;

export function demoGoal(workspaces: Workspaces, language: "en" | "zh"): GoalDraft {
  const words = { en, zh }[language];
  const checks = Object.entries(FEATURES).map(([name, { call, gives }]) => [
    `check-${name}.mjs`,
    `import assert from "node:assert";\nimport { ${name} } from "./index.mjs";\n\nassert.equal(${call}, ${gives});\n`,
  ]);
  const folder = makeDemoFolder({ "index.mjs": exportOf("split"), ...Object.fromEntries(checks) });
  return goalDraft.parse({
    objective: words.objective,
    workspace: workspaces.add(folder, { demo: true }).path,
    parallel: TODOS.length,
    todos: TODOS.map((name) => ({
      text: words[name],
      check: name === "split" ? "node check.mjs" : `node check-${name}.mjs`,
    })),
  });
}

/** The script's next reply, if this is the demo's goal. It follows what the check and the merge really came to. */
export function nextGoalReply(messages: ServedMessage[]): ScriptedReply | undefined {
  const order = messages.findLast(({ role }) => role === "user")?.text ?? "";
  // An order names its own todo before any other.
  const [own] = [en, zh]
    .flatMap((words) => TODOS.map((todo) => ({ words, todo, at: order.indexOf(words[todo]) })))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  if (!own) return undefined;
  const { before, calls, after } = workFor(own.todo, order, own.words);
  if (messages.at(-1)?.role === "tool") return { text: after, calls: [] };
  return {
    text: before,
    calls: calls.map(([name, args], at) => ({ id: `demo_${messages.length}_${at}`, name, args })),
  };
}

function workFor(todo: Todo, order: string, words: typeof en): Work {
  if (todo === "split") {
    return order.includes("checks fail")
      ? { before: words.mend, calls: edit("split.mjs", HALF_FIXED, FIX), after: words.done }
      : { before: words.guess, calls: edit("split.mjs", FAULT, HALF_FIXED), after: words.claim };
  }
  if (order.includes("conflict markers")) {
    const whole = { path: "index.mjs", content: TODOS.map(exportOf).join("") };
    const calls: Call[] = [
      ["read_file", { path: whole.path }],
      ["write_file", whole],
    ];
    return { before: words.resolve, calls, after: words.resolved };
  }
  const write: Call = [
    "write_file",
    { path: `${todo}.mjs`, content: `export const ${todo} = ${FEATURES[todo].code};\n` },
  ];
  const calls = [write, ...edit("index.mjs", exportOf("split"), exportOf("split") + exportOf(todo))];
  return { before: words.add, calls, after: words.added };
}

function edit(path: string, find: string, replacement: string): Call[] {
  return [
    ["read_file", { path }],
    ["edit_file", { path, find, replacement }],
  ];
}
