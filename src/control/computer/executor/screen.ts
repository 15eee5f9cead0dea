import type { Element } from "@crowecawcaw/xa11y";
import type { Target } from "../../../protocol/computer.ts";
import type { Control, Refusal } from "../messages.ts";

/** `key` tells an element from its neighbours in a later look. */
export type Part = { element: Element; key: string; control: Control };

/** One window at one moment. `generation` differs once the application has restarted, and `state` after any change. */
export type Look = { generation: string; state: string; parts: Part[]; hasDialog: boolean };

type Window = Target & { element: Element; siblings: Element[] };

const MAX_ELEMENTS = 1000;
const SECRET_NAME = /pass(word|code|phrase)|\bPIN\b|密码|口令/i;
const MASKED = /^[●•*]+$/;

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
export async function lookAt(target: Target): Promise<Look | Refusal> {
  const [found, twin] = (await openWindows(target.application)).filter(({ window }) => window === target.window);
  if (!found) return "no_window";
  if (twin) return "ambiguous";
  const { element: window, siblings } = found;
  const elements = await elementsOf(window, { left: MAX_ELEMENTS });
  if (elements.length > MAX_ELEMENTS) return "too_large";

  const parts = elements.map((element, index) => ({
    element,
    key: element.stableId ?? String(index),
    control: controlOf(element, `e${index}`),
  }));
  return {
    // On Linux each run of an application has a bus name that is never used again, as a process id can be.
    generation: JSON.stringify([window.pid, window.raw.bus_name, window.stableId]),
    state: JSON.stringify(parts.map(({ element, key, control }) => [key, control, element.focused])),
    parts,
    hasDialog:
      siblings.some((other) => other !== window && (other.modal || ["dialog", "alert"].includes(other.role))) ||
      elements.slice(1).some(({ role }) => role === "dialog"),
  };
}

/** What is visible, in reading order. It stops descending once the allowance is spent. */
async function elementsOf(element: Element, allowance: { left: number }): Promise<Element[]> {
  if (allowance.left-- <= 0 || isSecret(element)) return [element];
  const children = (await element.children()).filter(({ visible }) => visible);
  return [element, ...(await Promise.all(children.map((child) => elementsOf(child, allowance)))).flat()];
}

function controlOf(element: Element, id: string): Control {
  const { role, enabled } = element;
  const name = element.name ?? "";
  if (isSecret(element)) return { id, role: "password", name };
  if (isText(element)) return { id, role, name, value: element.value ?? "", takes: enabled ? "fill" : undefined };
  // A switch or a toggle button is left alone, since it tends to act at once.
  if (role === "check_box")
    return { id, role, name, checked: element.checked === "on", takes: enabled ? "tick" : undefined };
  return { id, role, name, value: element.value ?? undefined };
}

function isText({ role, editable }: Element): boolean {
  return editable && (role === "text_field" || role === "text_area");
}

/** A password field has the role of any text field, and one whose text is revealed has only its name to go by. */
function isSecret(element: Element): boolean {
  if (element.role !== "text_field") return false;
  const { atspi_role, ax_subrole } = element.raw;
  if (atspi_role === "password text" || ax_subrole === "AXSecureTextField") return true;
  return SECRET_NAME.test(element.name ?? "") || MASKED.test(element.value ?? "");
}
