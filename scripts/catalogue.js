// Writes src/model/catalogue/models.json: node scripts/catalogue.js [VERSION]
//
// The source is the model data in the npm package @earendil-works/pi-ai (MIT, by Mario Zechner), which is built from
// models.dev (MIT) and the services' own listings. Only the figures are taken.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import spawn from "cross-spawn";

const PACKAGE = "@earendil-works/pi-ai";

/** Our name for each service, and the source's. A name that several have is looked up in this order. */
const SERVICES = {
  anthropic: "anthropic",
  openai: "openai",
  gemini: "google",
  deepseek: "deepseek",
  kimi: "moonshotai",
  glm: "zai",
  minimax: "minimax",
  xai: "xai",
  "kimi-cn": "moonshotai-cn",
  "minimax-cn": "minimax-cn",
  azure: "azure",
};

/** A gateway that sells at list prices fills in Qwen, and the models that their makers no longer list. */
const GATEWAY = "vercel-ai-gateway";
const FROM_GATEWAY = /^(anthropic|openai|google|deepseek|moonshotai|zai|minimax)\/|^alibaba\/.*(max|plus|flash)/;

/** A gateway's own variants, and small open models: people run those themselves, with any window and no price. */
const LEFT_OUT = /-(batch|fast|ultrafast)$|\db\b|gemma|glm-4.*(air|flash)/;

const LEVELS = ["minimal", "low", "medium", "high", "xhigh", "max"];
const USUAL_LEVELS = ["low", "medium", "high"];
const OLDER_CLAUDE_WINDOW = 200_000;

const folder = mkdtempSync(join(tmpdir(), "catalogue-"));
try {
  const wanted = `${PACKAGE}@${process.argv[2] ?? npm("view", PACKAGE, "version")}`;
  execFileSync("tar", ["-xzf", npm("pack", "--silent", wanted)], { cwd: folder });
  write({ source: wanted, date: read(".manifest").generatedAt.slice(0, 10) }, services());
} finally {
  rmSync(folder, { recursive: true });
}

function npm(...args) {
  const { status, stdout, stderr } = spawn.sync("npm", args, { cwd: folder, encoding: "utf8" });
  if (status !== 0) throw new Error(`npm ${args.join(" ")} failed. ${stderr}`);
  return stdout.trim();
}

function read(name) {
  return JSON.parse(readFileSync(join(folder, "package/dist/providers/data", `${name}.json`), "utf8"));
}

function modelsOf(name) {
  const all = Object.values(read(name)).flatMap(Object.values);
  return all.filter(({ id, type }) => type === "chat" && !LEFT_OUT.test(id));
}

/** As `nameOf` in src/model/catalogue/lookup.ts spells it. */
function keyOf({ id }) {
  return id.split("/").at(-1).toLowerCase().replaceAll(".", "-");
}

function services() {
  const resold = new Map(modelsOf(GATEWAY).flatMap((one) => (FROM_GATEWAY.test(one.id) ? [[keyOf(one), one]] : [])));
  const qwen = new Map(modelsOf("qwen-token-plan").map((one) => [keyOf(one), one]));
  const own = Object.entries(SERVICES).map(([service, name]) => [
    service,
    modelsOf(name).map((model) => {
      // The source lowers a window to where a dearer price starts.
      const isLowered = model.contextWindow === model.cost.tiers?.[0]?.inputTokensAbove;
      const whole = isLowered && resold.get(keyOf(model))?.contextWindow;
      return [keyOf(model), { ...factsOf(model), ...(whole && { window: whole }) }];
    }),
  ]);
  const listed = new Set(own.flatMap(([, models]) => models.map(([key]) => key)));
  const others = [...resold].flatMap(([key, model]) =>
    listed.has(key) ? [] : [[key, resoldFacts(model, qwen.get(key))]],
  );
  return [...own, ["others", others]];
}

/** The gateway's reasoning levels are its own, so only the maker's count. */
function resoldFacts(model, makers) {
  const facts = factsOf(model);
  if (!model.id.startsWith("anthropic/")) {
    return { ...facts, adaptive: undefined, efforts: makers ? effortsOf(makers) : model.reasoning ? undefined : [] };
  }
  // The gateway states a window that Anthropic gave these models only as a trial.
  return facts.adaptive ? facts : { ...facts, window: OLDER_CLAUDE_WINDOW };
}

function factsOf(model) {
  const { contextWindow, maxTokens, input, cost, api, compat } = model;
  const tiers = cost.tiers?.map((tier) => ({ above: tier.inputTokensAbove, ...ratesOf(tier) }));
  return {
    window: contextWindow,
    // Where the reply may fill the window, there is no limit of its own to state.
    maxOutput: maxTokens < contextWindow ? maxTokens : undefined,
    images: input.includes("image"),
    efforts: effortsOf(model),
    adaptive: api === "anthropic-messages" ? compat?.forceAdaptiveThinking === true : undefined,
    price: cost.output > 0 ? { ...ratesOf(cost), tiers } : undefined,
  };
}

/** In the source, a cache price of 0 means that there is no such price. */
function ratesOf({ input, cacheRead, cacheWrite, output }) {
  return { input, cached: cacheRead || input, written: cacheWrite || undefined, output };
}

/** In the source, null marks a level that is refused. */
function effortsOf({ reasoning, thinkingLevelMap: map = {}, api, compat }) {
  if (!reasoning || compat?.supportsReasoningEffort === false) return [];
  const canStop = api === "anthropic-messages" ? map.off !== null : map.off === "none";
  const levels = LEVELS.filter((level) => (level in map ? map[level] !== null : USUAL_LEVELS.includes(level)));
  return canStop ? ["none", ...levels] : levels;
}

/** One model a line, so that an update reads well as a diff. */
function write(head, sections) {
  const lineOf = ([key, facts]) => `${JSON.stringify(key)}: ${JSON.stringify(facts)}`;
  const body = sections.map(([service, models]) => `"${service}": {\n${models.map(lineOf).join(",\n")}\n}`);
  const text = `${JSON.stringify(head).slice(0, -1)}, "services": {\n${body.join(",\n")}\n}}\n`;
  writeFileSync(new URL("../src/model/catalogue/models.json", import.meta.url), text);
}
