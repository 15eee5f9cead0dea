// Files of which only a section is tests: manifests, and Rust sources.

/** The text `code`, with the section that `tests` has. What cannot be parsed counts as tests, all of it. */
export type Graft = (code: string, tests: string) => string;

type Table = Record<string, unknown>;
type Format = { parse(text: string): Table; stringify(table: Table): string };

const SECTIONS: Record<string, string> = {
  "package.json": "scripts config workspaces jest mocha ava tap babel c8 nyc",
  "composer.json": "scripts",
  "pyproject.toml": "tool.pytest tool.tox tool.coverage tool.hatch.envs tool.poe project.entry-points.pytest11",
  "Cargo.toml":
    "test package.autotests lib.test lib.doctest lib.harness features.default profile.test workspace.members workspace.default-members workspace.exclude",
};

/** By convention the test module ends the file. */
const RUST_TESTS = /^(?:#\[.*\]\s*)*#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub )?mod \w+\s*\{/m;

export async function graftFor(name: string): Promise<Graft | undefined> {
  if (name.endsWith(".rs")) return (code, tests) => code.slice(0, rustTestsAt(code)) + tests.slice(rustTestsAt(tests));
  if (!Object.hasOwn(SECTIONS, name)) return undefined;
  const { parse, stringify }: Format = name.endsWith(".json") ? JSON : await import("smol-toml");
  return (code, tests) => {
    try {
      const [table, source] = [code, tests].map((text) => (text ? parse(text) : {}));
      for (const section of SECTIONS[name]?.split(" ") ?? []) copy(section.split("."), source, table ?? {});
      return stringify(table ?? {});
    } catch {
      return tests;
    }
  };
}

function rustTestsAt(source: string): number {
  return RUST_TESTS.exec(source)?.index ?? source.length;
}

function copy([field = "", ...rest]: string[], source: Table | undefined, target: Table): void {
  const value = source?.[field];
  if (rest.length > 0) {
    if (value !== undefined) target[field] ??= {};
    if (target[field]) copy(rest, value as Table | undefined, target[field] as Table);
  } else if (value === undefined) delete target[field];
  else target[field] = value;
}
