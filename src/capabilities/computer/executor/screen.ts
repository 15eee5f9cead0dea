import type { Element } from "@crowecawcaw/xa11y";
import type { Target } from "../../../protocol/index.ts";
import type { Control, Refusal } from "../messages.ts";
import { controlOf, isSecret, isText } from "./controls.ts";

/** `key` identifies the same element in a later snapshot. */
export type WindowElement = { element: Element; key: string; control: Control };

/** One window at one moment. `generation` differs once the application has restarted, and `state` after any change. */
export type WindowSnapshot = { generation: string; state: string; parts: WindowElement[]; hasDialog: boolean };

type Window = Target & { element: Element; siblings: Element[] };

const MAX_ELEMENTS = 1000;

/** Each field that has been a password in this executor's life. It stays one if the person reveals its text. */
const everSecret = new Set<string>();

/** With `application`, no other application's windows are read. */
export async function openWindows(application?: string): Promise<Window[]> {
  const { App } = await import("@crowecawcaw/xa11y");
  const apps = (await App.list()).filter(({ name }) => application === undefined || name === application);
  const windows = apps.map(async (app) => {
    const siblings = await app.children();
    return siblings.map((element) => ({ application: app.name, window: element.name ?? "", element, siblings }));
  });
  return (await Promise.all(windows)).flat();
}

/** Exactly one window must match. There is no falling back to the first, or to the one in front. */
export async function readWindow(target: Target): Promise<WindowSnapshot | Refusal> {
  const [found, twin] = (await openWindows(target.application)).filter(({ window }) => window === target.window);
  if (!found) return "no_window";
  if (twin) return "ambiguous";
  const { element: window, siblings } = found;
  const elements = await elementsOf(window, { left: MAX_ELEMENTS });
  if (elements.length > MAX_ELEMENTS) return "too_large";

  // On Linux each run of an application has a bus name that is never used again, as a process id can be.
  const generation = JSON.stringify([window.pid, window.raw.bus_name, window.stableId]);
  const parts = partsOf(elements, generation);
  return {
    generation,
    state: JSON.stringify(parts.map(({ element, key, control }) => [key, control, element.focused])),
    parts,
    hasDialog:
      siblings.some((other) => other !== window && (other.modal || ["dialog", "alert"].includes(other.role))) ||
      elements.slice(1).some(({ role }) => role === "dialog"),
  };
}

function partsOf(elements: Element[], generation: string): WindowElement[] {
  const keyed = elements.map((element, index) => ({ element, key: element.stableId ?? String(index) }));
  for (const [index, { element, key }] of keyed.entries()) {
    if (isSecret(element, elements[index - 1])) everSecret.add(generation + key);
  }
  const secrets = new Set(keyed.filter(({ key }) => everSecret.has(generation + key)).map(({ element }) => element));
  return keyed.map(({ element, key }, index) => ({ element, key, control: controlOf(element, `e${index}`, secrets) }));
}

/** What is visible, in reading order, until the allowance is spent. A field's children can repeat a password's text. */
async function elementsOf(element: Element, allowance: { left: number }): Promise<Element[]> {
  if (allowance.left-- <= 0 || isText(element) || isSecret(element)) return [element];
  const children = (await element.children()).filter(({ visible }) => visible);
  return [element, ...(await Promise.all(children.map((child) => elementsOf(child, allowance)))).flat()];
}
