import { basename } from "node:path";
import { isAcp } from "../../protocol/index.ts";
import {
  auditSession,
  latestSession,
  readMeta,
  realWorkspace,
  relocateSessions,
  sentRequests,
  sessionFolder,
} from "../../session/index.ts";
import { homeFolder } from "../../system/index.ts";
import { EXIT } from "../exit.ts";
import { plural, printable, tell } from "../terminal.ts";

type Options = { workspace: string; session?: string };

export async function verify(options: Options): Promise<number> {
  const folder = await chosenFolder(options);
  const { requests, records, torn, faults } = auditSession(folder);
  const [first] = faults;
  if (first) {
    console.log(
      printable(
        `Session ${basename(folder)} fails the audit. First bad record: ${first.id} in ${first.file}: ${first.problem}.`,
      ),
    );
    if (faults.length > 1) console.log(`${plural(faults.length - 1, "more fault")} may follow from it.`);
    return EXIT.failed;
  }
  console.log(
    `Session ${basename(folder)} is intact: ${plural(requests, "request")} rebuilt, ${plural(records, "record")} checked.`,
  );
  if (torn > 0) console.log(`A crash tore ${plural(torn, "line")}, on which nothing relies.`);
  return EXIT.done;
}

export async function requests(options: Options): Promise<number> {
  let status: number = EXIT.done;
  for (const request of sentRequests(await chosenFolder(options))) {
    const body = request.body();
    if (!body) {
      tell(`Request ${request.record.request_id} cannot be rebuilt. See: longhaul audit verify`);
      status = EXIT.failed;
      continue;
    }
    // Waiting for each write keeps memory flat behind a slow reader.
    const closed = await new Promise((resolve) =>
      process.stdout.write(Buffer.concat([body, Buffer.from("\n")]), resolve),
    );
    if (closed) break;
  }
  return status;
}

export async function chosenFolder(options: Options): Promise<string> {
  const scope = { workspace: realWorkspace(options.workspace), home: homeFolder() };
  await relocateSessions(scope);
  const folder = sessionFolder(scope, options.session ?? latestSession(scope));
  const { runtime } = readMeta(folder);
  if (isAcp(runtime)) tell(`This session runs on ${runtime}, whose requests are its own and are not in the audit.`);
  return folder;
}
