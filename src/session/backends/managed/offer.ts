// What the model is offered on a runtime: its prompt and tools, and those of Longhaul's that it has nothing like.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ServedRequest } from "../../../model/index.ts";
import { maskStrings } from "../../../policy/index.ts";
import type { Frame, ManagedKind } from "../../../protocol/index.ts";
import { Failure, ourNameFor, storedTool, toolOf } from "../../../protocol/index.ts";
import { resolvePath } from "../../../system/index.ts";
import { startOf } from "../../context/clip.ts";
import { definitionOf } from "../../loop/frame.ts";
import type { Turn } from "../../loop/turn.ts";
import { shellKind } from "../../shell/programs.ts";
import { readSkillsFolder } from "../../skills/folder.ts";
import { listSkills } from "../../skills/list.ts";
import { skillCatalogue } from "../../skills/use.ts";
import { skillTool } from "../../tools/skill.ts";
import type { Tool } from "../../tools/tool.ts";
import { type BridgeSetup, type Outcome, type Report, UNKNOWN_TOOL } from "./bridge.ts";
import type { Calls } from "./calls.ts";
import { hasExtensions, scratchOf } from "./launch.ts";
import { extensionTool, ownTool, type Workshop } from "./own-tools.ts";
import { installFolder, PROGRAMS } from "./probe.ts";
import type { Found } from "./program.ts";

export type Offer = {
  names: BridgeSetup["tools"];
  /** The tools that the runtime's request puts on offer. */
  toolsFor(request: ServedRequest): Tool[];
  /** The model and its options are always the turn's, whatever the runtime asked for. */
  frameFor(request: ServedRequest, ours: Frame): Frame;
  argumentsOf: NonNullable<Turn["argumentsOf"]>;
};

const NOTED_CHARS = 500;

export async function createOffer(kind: ManagedKind, turn: Turn, addOns: Found[], calls: Calls): Promise<Offer> {
  const own = PROGRAMS[kind].tools.filter((name) => name !== "bash" || shellKind(turn.config) === "bash");
  const skills = await lentSkills(kind, turn, addOns);
  const lent = turn.tools
    .filter(({ name }) => !own.some((theirs) => [theirs, ourNameFor(theirs)].includes(name)))
    .map((tool) => (tool.name === skills?.tool.name ? skills.tool : tool));
  const workshop = workshopOf(kind, turn, addOns, calls);
  const isHooked = hasExtensions(addOns);
  const isLent = (name: string): boolean => name === UNKNOWN_TOOL || lent.some((tool) => tool.name === name);

  /** A model may call the tool that an older turn had. It would pass by the extensions' hooks, so then it may not. */
  function withCounterpart(tool: Tool): Tool {
    return isHooked ? tool : { ...tool, reaches: turn.tools.filter(({ name }) => name === ourNameFor(tool.name)) };
  }

  /** Lets the extensions' hooks see a result, and change it, before it is recorded. */
  function withHooks(tool: Tool): Tool {
    const run: Tool["run"] = async (args, context) => {
      const result = await tool.run(args, context);
      const shown = { text: turn.secrets.mask(result.text), failed: result.failed ?? false };
      const { text, failed } = outcomeIn(await calls.next(context.callId, { outcome: shown }));
      // dsh puts this before the text of each failure.
      return [shown.text, `Error: ${shown.text}`].includes(text) ? result : { ...result, text, failed };
    };
    return isHooked ? { ...tool, run } : tool;
  }

  const offered = lastOf(({ system, tools }: Pick<ServedRequest, "tools"> & { system: string }) => {
    const theirs = maskStrings(tools, turn.secrets.mask)
      .filter(({ name }) => !isLent(name))
      .map((one) => (own.includes(one.name) ? withCounterpart(ownTool(one, workshop)) : extensionTool(one, workshop)))
      .map(withHooks);
    const kept = lent.filter((tool) => tools.some(({ name }) => name === tool.name));
    const definitions = theirs.map(definitionOf).map(storedTool);
    return { system: turn.secrets.mask(system.toWellFormed()), definitions, tools: [...theirs, ...kept] };
  });
  const offeredBy = ({ messages, tools }: ServedRequest): ReturnType<typeof offered> =>
    offered({ tools, system: messages.flatMap(({ role, text }) => (role === "system" ? text : [])).join("\n\n") });

  function joined({ system, definitions, tools }: ReturnType<typeof offered>, ours: Frame): Frame {
    if (tools.length === 0) return { ...ours, system, tools: [] };
    const kept = ours.tools.filter((stored) => tools.some(({ name }) => name === toolOf(stored).name && isLent(name)));
    const parts = [system, ours.system, skills?.catalogue].filter(Boolean);
    return { ...ours, system: parts.join("\n\n"), tools: [...definitions, ...kept] };
  }
  // A frame that stays the same object is encoded and hashed once.
  let last: { theirs: object; ours: Frame; frame: Frame } | undefined;

  return {
    names: { own, lent: lent.map(({ name }) => name) },
    toolsFor: (request) => offeredBy(request).tools,
    frameFor(request, ours) {
      const theirs = offeredBy(request);
      if (last?.theirs !== theirs || last.ours !== ours) last = { theirs, ours, frame: joined(theirs, ours) };
      return last.frame;
    },
    async argumentsOf({ id, name, args }, note) {
      const report = await calls.next(id);
      if (report.stage !== "called") throw new Failure("refused", report.outcome.text);
      // Longhaul's tools take the model's own words, also where the call came through another tool.
      if (turn.tools.some((tool) => [tool, ...(tool.reaches ?? [])].some((one) => one.name === name))) return args;
      const final = JSON.stringify(report.args);
      if (isHooked && final !== JSON.stringify(args)) note(`The arguments became ${startOf(final, NOTED_CHARS)}`);
      return report.args;
    },
  };
}

function workshopOf(kind: ManagedKind, turn: Turn, addOns: Found[], calls: Calls): Workshop {
  const manual = join(installFolder(turn.home, kind), "node_modules", PROGRAMS[kind].package);
  return {
    work: async (callId, work) => outcomeIn(await calls.next(callId, { work })),
    // dsh names a file by its real path.
    folder: resolvePath(turn.home, scratchOf(turn, kind)),
    readable: [manual, ...addOns.map(({ path }) => path)].map((path) => resolvePath(turn.home, path)),
    secrets: turn.secrets,
    shell: turn.tools.find(({ name }) => name === "shell"),
  };
}

function outcomeIn(report: Report): Outcome {
  return report.stage === "called" ? { text: "The runtime made this call twice.", failed: true } : report.outcome;
}

/** dsh's tool for skills has the name of Longhaul's, which therefore loads both kinds. */
async function lentSkills(
  kind: ManagedKind,
  turn: Turn,
  addOns: Found[],
): Promise<{ tool: Tool; catalogue: string } | undefined> {
  const folders = addOns.flatMap(({ kind, path }) => (kind === "skills" ? path : []));
  if (kind !== "dsh" || folders.length === 0) return undefined;
  const found = await Promise.all(
    folders.map((folder) => readSkillsFolder({ source: "user", folder }, turn, turn.config)),
  );
  const theirs = found.flatMap(({ skills }) => skills);
  const { skills: ours } = await listSkills(turn, turn.config);
  return { tool: skillTool([...theirs, ...ours], turn.thread.history), catalogue: skillCatalogue(theirs) };
}

/** Most requests offer what the last one did. */
function lastOf<Input, Output>(compute: (input: Input) => Output): (input: Input) => Output {
  let last: { input: Input; output: Output } | undefined;
  return (input) => {
    if (!last || !isDeepStrictEqual(last.input, input)) last = { input, output: compute(input) };
    return last.output;
  };
}
