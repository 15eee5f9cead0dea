import { listSkills, realWorkspace } from "../../session/index.ts";
import { homeFolder, loadConfig } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { oneLine, printable, tell } from "../terminal.ts";

export async function list(options: { workspace: string; json?: boolean }): Promise<number> {
  const scope = { workspace: realWorkspace(options.workspace), home: homeFolder() };
  const { skills, problems } = await listSkills(scope, await loadConfig(scope.home));
  if (options.json) {
    console.log(JSON.stringify({ skills, problems }));
  } else {
    for (const skill of skills) console.log(`/${skill.name} (${skill.source})\n  ${oneLine(skill.description, 200)}`);
    for (const { name, path, message } of problems) tell(printable(`${name} cannot be used: ${message} (${path}).`));
  }
  return problems.length > 0 ? EXIT.failed : EXIT.done;
}
