import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { sandboxRules } from "../../src/policy/sandbox/rules.ts";
import { seatbeltProfile } from "../../src/policy/sandbox/seatbelt.ts";
import { scratchFolder } from "../support/folder.ts";

afterEach(() => vi.unstubAllEnvs());

/** The profile for a workspace that lies inside Longhaul's home, as the demo's does. */
function profileFor({ offline = false } = {}) {
  const user = scratchFolder({ '.longhaul/my "demo"/.git/objects/a': "", "added/.git/objects/a": "" });
  vi.stubEnv("HOME", user);
  const [home, workspace, added] = [".longhaul", '.longhaul/my "demo"', "added"].map((name) => join(user, name));
  const temporary = join(scratchFolder(), "session");
  const reach = [{ path: added, access: "write" }];
  const rules = sandboxRules(
    { workdir: workspace, home, temporary, claimed: [], reach, nestedGitFolders: () => [] },
    "darwin",
  );
  return { user, home, workspace, added, temporary, text: seatbeltProfile(rules, offline) };
}

/** Whether a clause denies `operation` on `path`: the path is under its first folder, and under none of the others. */
function denies(text, operation, path) {
  return text
    .split("\n")
    .filter((line) => line.startsWith(`(deny ${operation} `))
    .map((line) => [...line.matchAll(/\(subpath ("(?:\\.|[^"])*")\)/g)].map((match) => JSON.parse(match[1])))
    .map((folders) => folders.map((folder) => folder === "/" || `${path}/`.startsWith(`${folder}/`)))
    .some(([inFolder, ...inExceptions]) => inFolder && !inExceptions.includes(true));
}

test("the profile allows nothing after its first line, so the order of rules cannot matter", () => {
  const [first, ...rest] = profileFor().text.split("\n");
  expect(first).toBe("(version 1) (allow default)");
  expect(rest.filter((line) => !line.startsWith("(deny ") || line.includes("(allow"))).toEqual([]);
  for (const line of rest) expect(line.split("(").length).toBe(line.split(")").length);
});

test("it leaves the services that TLS needs, and takes the network only when told to", () => {
  expect(profileFor().text).not.toMatch(/mach-lookup|\(deny network\*\)/);
  expect(profileFor({ offline: true }).text).toContain("(deny network*)");
});

test("a workspace inside a hidden folder, an added folder and the temporary files can be read and written", () => {
  const { text, workspace, added, temporary } = profileFor();
  for (const path of [`${workspace}/a`, `${added}/.git/index`, `${temporary}/tmp/a`, "/dev/null"]) {
    expect([path, denies(text, "file-read-data", path), denies(text, "file-write*", path)]).toEqual([
      path,
      false,
      false,
    ]);
  }
});

test("everything else is read-only, and the home, credentials, browsers and other sessions are hidden", () => {
  const { text, user, home, workspace, added, temporary } = profileFor();
  for (const path of ["/usr/local/bin/a", `${user}/.zshrc`, `${workspace}/.git/config`, `${added}/.git/hooks/a`]) {
    expect([path, denies(text, "file-read-data", path), denies(text, "file-write*", path)]).toEqual([
      path,
      false,
      true,
    ]);
  }
  const browsers = ["Application Support/Google/Chrome", "Application Support/Firefox", "Safari", "Cookies"];
  const hidden = [`${home}/key`, `${user}/.ssh/id`, join(temporary, "../other/tmp/a")];
  for (const path of [...hidden, ...browsers.map((name) => `${user}/Library/${name}/a`)]) {
    expect([path, denies(text, "file-read-data", path), denies(text, "file-write*", path)]).toEqual([path, true, true]);
  }
  expect(text).toContain(`(deny file-write-unlink (literal ${JSON.stringify(`${workspace}/.git`)}))`);
});
