import { ACP_TEXTS } from "./acp.ts";
import { ATTACHED_TEXTS } from "./attached.ts";
import { FILE_TEXTS } from "./files.ts";
import { GOAL_TEXTS } from "./goals.ts";
import { LANE_TEXTS } from "./lanes.ts";
import { LARK_TEXTS } from "./lark.ts";
import { MODEL_TEXTS } from "./model.ts";
import { PROGRAM_TEXTS } from "./programs.ts";
import { REPORT_TEXTS } from "./report.ts";
import { SESSION_TEXTS } from "./sessions.ts";
import { SETUP_TEXTS } from "./setup.ts";
import { SYSTEM_TEXTS } from "./system.ts";

/**
 * Every text that the engine has for a person. Keys and the names of blanks are stored in ledgers and goals, so reword
 * an entry freely, but give it a new key when its meaning changes.
 */
const gather = () => ({
  ...SYSTEM_TEXTS(),
  ...GOAL_TEXTS(),
  ...REPORT_TEXTS(),
  ...PROGRAM_TEXTS(),
  ...ACP_TEXTS(),
  ...FILE_TEXTS(),
  ...LANE_TEXTS(),
  ...LARK_TEXTS(),
  ...MODEL_TEXTS(),
  ...SESSION_TEXTS(),
  ...SETUP_TEXTS(),
  ...ATTACHED_TEXTS(),
});

export type Catalogue = ReturnType<typeof gather>;

let gathered: Catalogue | undefined;

/** Built on first use, since a run that goes well sends its first request without any of it. */
export function catalogue(): Catalogue {
  gathered ??= gather();
  return gathered;
}
