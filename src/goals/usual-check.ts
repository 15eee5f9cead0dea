import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText, isFields, parseJson } from "../system/index.ts";

const IS_WINDOWS = process.platform === "win32";

const NODE_RUNNERS = {
  "pnpm-lock.yaml": "pnpm test",
  "yarn.lock": "yarn test",
  "bun.lock": "bun run test",
  "bun.lockb": "bun run test",
};

/** The first file that is there decides. */
const BY_FILE = {
  "Cargo.toml": "cargo test",
  "go.mod": "go test ./...",
  mvnw: IS_WINDOWS ? ".\\mvnw.cmd test" : "./mvnw test",
  "pom.xml": "mvn test",
  gradlew: IS_WINDOWS ? ".\\gradlew.bat test" : "./gradlew test",
  "build.gradle": "gradle test",
  "build.gradle.kts": "gradle test",
  "deno.json": "deno test",
  "mix.exs": "mix test",
  "Package.swift": "swift test",
  ".rspec": "bundle exec rspec",
};

/** The line that runs a project's tests, going by its files. It runs nothing. */
export async function usualCheck(workspace: string): Promise<string | undefined> {
  const has = (name: string): boolean => existsSync(join(workspace, name));
  const firstOf = (lines: Record<string, string>): string | undefined =>
    Object.entries(lines).find(([name]) => has(name))?.[1];
  const names = readdirSync(workspace, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));
  async function read(pattern: RegExp): Promise<string> {
    const files = names.filter((name) => pattern.test(name)).map((name) => readFileSync(join(workspace, name)));
    return (await Promise.all(files.map((bytes) => decodeText(bytes)))).map(({ text }) => text).join("\n");
  }

  const manifest = parseJson(await read(/^package\.json$/));
  const script = isFields(manifest) && isFields(manifest.scripts) && manifest.scripts.test;
  // `npm init` writes a script that only fails.
  if (typeof script === "string" && script.trim() && !script.includes("no test specified"))
    return firstOf(NODE_RUNNERS) ?? "npm test";
  if (/^test *:(?!=)/m.test(await read(/^(GNU)?makefile$/i))) return "make test";
  if (/^test *:(?!=)/m.test(await read(/^\.?justfile$/i))) return "just test";

  const usesPytest =
    ["pytest.ini", "conftest.py", "tests/conftest.py"].some(has) ||
    /pytest/.test(await read(/^(pyproject\.toml|setup\.cfg|tox\.ini|requirements.*\.txt)$/));
  if (usesPytest) {
    const python = IS_WINDOWS ? ".venv\\Scripts\\python.exe" : ".venv/bin/python";
    if (has(python)) return `${python} -m pytest`;
    return firstOf({ "uv.lock": "uv run pytest", "poetry.lock": "poetry run pytest" }) ?? "pytest";
  }
  return firstOf(BY_FILE) ?? (names.some((name) => /\.(slnx?|[cf]sproj)$/.test(name)) ? "dotnet test" : undefined);
}
