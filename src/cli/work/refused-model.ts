// A model that its service refuses leads to the service's others.
import { otherModelsAt } from "../../model/index.ts";
import { type FailureReport, type Model, withModel } from "../../protocol/index.ts";
import { replaceModel } from "../../system/index.ts";
import { askLine } from "../ask.ts";
import { printable, styled, tell } from "../terminal.ts";

const MOST_SHOWN = 20;

/** Asks in the terminal. The model that the person chooses takes the refused one's place in its profile. */
export async function replaceRefused(home: string, model: Model, why: FailureReport): Promise<Model | undefined> {
  tell(styled("yellow", printable(why.message)));
  const names = await otherModelsAt(model);
  for (const row of shortened(names.map((name, index) => `${index + 1}. ${name}`))) tell(`  ${printable(row)}`);
  const cancelled = new AbortController();
  const question = `Go on with another model? Its ${names.length > 0 ? "number or " : ""}name, or Enter for none > `;
  const typed = await askLine(question, cancelled.signal, () => cancelled.abort()).catch(() => "");
  const chosen = /^\d+$/.test(typed) ? names[Number(typed) - 1] : typed;
  if (!chosen) return undefined;

  const { name, apiKey } = model;
  if (isSaved(model)) await replaceModel(home, name, chosen);
  tell(printable(isSaved(model) ? `"${name}" now uses ${chosen}.` : `To keep ${chosen}, set LONGHAUL_MODEL to it.`));
  return { ...withModel(model, chosen), name, apiKey };
}

export async function howToReplace(model: Model): Promise<string> {
  const names = await otherModelsAt(model);
  const offer = names.length > 0 ? `The service offers: ${shortened(names).join(", ")}\n` : "";
  const name = /^[\w./:-]+$/.test(model.name) ? model.name : JSON.stringify(model.name);
  const how = isSaved(model) ? `longhaul model set --name ${name} --model MODEL` : "set LONGHAUL_MODEL";
  return printable(`${offer}To choose another model: ${how}`);
}

function isSaved({ name }: Model): boolean {
  return name !== "environment";
}

function shortened(rows: string[]): string[] {
  return rows.length > MOST_SHOWN ? [...rows.slice(0, MOST_SHOWN), `and ${rows.length - MOST_SHOWN} more`] : rows;
}
