import {
  type Destination,
  type DraftTerms,
  type DraftView,
  MAX_RETRIES,
  type Readiness,
} from "../../protocol/index.ts";
import { confirm } from "../ask.ts";
import { callEngine } from "../engine.ts";
import { EXIT } from "../exit.ts";
import { type Output, print, printable, tell } from "../terminal.ts";

type AllowOptions = Output & { actions?: number; minutes?: number; yes?: boolean };

const READINESS: Record<Readiness, string> = {
  ready: "yes",
  no_window: "no: no such window is open. See longhaul computer windows",
  ambiguous: "no: several windows have that title",
  locked: "no: the screen is locked",
};

export async function windows(output: Output): Promise<number> {
  const open = await callEngine((api) => api["computer/windows"]({}));
  const lines = open.map(({ application, window }) => `${JSON.stringify(application)} ${JSON.stringify(window)}`);
  return print(output, open, printable(lines.join("\n")) || "No window can be seen.");
}

export async function allow(options: AllowOptions, goal: string, application: string, window: string): Promise<number> {
  const scope = { goal, application, window, actions: options.actions, minutes: options.minutes };
  const terms = await callEngine((api) => api["computer/terms"](scope));
  tell(printable(describeTerms(terms)));
  if (!options.yes && !(await confirm("Allow it?"))) {
    tell("Not allowed. To allow it without being asked, pass --yes.");
    return EXIT.needsPerson;
  }
  await callEngine((api) => api["computer/allow"]({ ...scope, consent: terms.consent }));
  return print(options, terms, `Allowed. To take it back: longhaul capability unbind ${goal} content-ops`);
}

export async function status(output: Output): Promise<number> {
  const drafts = await callEngine((api) => api["computer/drafts"]({}));
  return print(output, drafts, printable(drafts.map(describeDraft).join("\n")) || "No agent is using a window.");
}

export async function takeOver(output: Output, goal: string): Promise<number> {
  await callEngine((api) => api["computer/take_over"]({ goal }));
  return print(output, { goal }, `The window is yours. To hand it back, see: longhaul goal gate list ${goal}`);
}

function describeDraft({ goal, agent, application, actions, limit }: DraftView): string {
  return `${goal}  ${agent} is drafting in ${application}: ${actions} of ${limit} actions`;
}

function describeTerms(terms: DraftTerms): string {
  const lines = [
    `Window     ${JSON.stringify(terms.window)} of ${terms.application}`,
    `Objective  ${terms.objective}`,
    "May        read that window, and set its text fields and check boxes. If it saves or sends as they change, it will do so",
    "Never      presses a button, reads or fills a password, or takes a screenshot",
    `Stops      before submitting, for your review; or after ${terms.actions} actions, ${terms.minutes} minutes or ${MAX_RETRIES} refusals in a row`,
    `Sends      the window's text to ${terms.destinations.map(describeDestination).join("; ")}`,
    `Ready      ${READINESS[terms.readiness]}`,
    !terms.sees_lock && "This desktop does not say when it is locked, so locking it will not stop the agent.",
  ];
  return lines.filter(Boolean).join("\n");
}

function describeDestination({ agent, runtime, model, host }: Destination): string {
  return model ? `${model} at ${host} (${agent})` : `the attached ${runtime} and whichever model it uses (${agent})`;
}
