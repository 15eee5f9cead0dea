import { hash } from "node:crypto";
import type { App, Element } from "@crowecawcaw/xa11y";
import type { Target } from "../../../protocol/index.ts";
import type { Aim, Handle, Refusal } from "../messages.ts";
import { isMasked, isText, type Node, partsOf, type WindowElement } from "./controls.ts";
import { type Box, inReadingOrder } from "./layout.ts";

/** One window at one moment. `state` differs after any change but of its title. */
export type WindowSnapshot = { handle: Handle; state: string; parts: WindowElement[]; hasDialog: boolean };

type Window = Target & { app: App; element: Element; siblings: Element[] };

const MAX_ELEMENTS = 1000;
/** GTK puts what is not on the screen at the lowest coordinate. */
const NOWHERE = -(2 ** 31);
/** How editors show that a document has unsaved changes. */
const EDIT_MARKS = /[*•●] ?| [—-] Edited$/g;

/** Whose window was read last, if it has a bus name. Unlike a process id, that is never given to another. */
let lastApp: App | undefined;

/** With `application`, no other application's windows are read. */
export async function openWindows(application?: string): Promise<Window[]> {
  const { App } = await import("@crowecawcaw/xa11y");
  const apps = (await App.list()).filter(({ name }) => application === undefined || name === application);
  return (await Promise.all(apps.map(windowsOf))).flat();
}

async function windowsOf(app: App): Promise<Window[]> {
  const siblings = await app.children();
  return siblings.map((element) => ({ application: app.name, window: element.name ?? "", app, element, siblings }));
}

/** Listing the applications asks each on the desktop a dozen questions, so the last one is tried alone first. */
async function candidatesFor({ application, handle }: Aim): Promise<Window[]> {
  const own = lastApp?.name === application ? await windowsOf(lastApp).catch(() => []) : [];
  return own.some(({ element }) => identityOf(element) === handle?.window) ? own : openWindows(application);
}

/**
 * The window with the handle. The title finds it only the first time, or if an earlier attempt's window has closed, and then
 * exactly one must have it. There is no falling back to the first, or to the one in front.
 */
export async function readWindow(target: Aim): Promise<WindowSnapshot | Refusal> {
  const { handle, isBound } = target;
  const open = await candidatesFor(target);
  const known = open.filter(({ element }) => identityOf(element) === handle?.window);
  if (isBound && known.length === 0) return "closed";
  const [found, twin] = known.length > 0 ? known : open.filter(({ window }) => window === target.window);
  if (!found) return "no_window";
  if (twin) return "ambiguous";
  const { app, element: window, siblings } = found;
  lastApp = window.raw.bus_name ? app : undefined;
  const nodes = await nodesOf({ element: window }, { left: MAX_ELEMENTS });
  if (nodes.length > MAX_ELEMENTS) return "too_large";

  const now = { window: identityOf(window), page: pageOf(nodes) };
  // The person allowed what the window showed, and not whatever tab they turn to next.
  const isRetitled = found.window.replace(EDIT_MARKS, "") !== target.window.replace(EDIT_MARKS, "");
  if (isRetitled && now.page !== handle?.page) return "elsewhere";
  const parts = await partsOf(nodes, now.window);
  return {
    handle: now,
    state: JSON.stringify(parts.slice(1).map(stateOf)),
    parts,
    hasDialog:
      siblings.some((other) => other !== window && (other.modal || ["dialog", "alert"].includes(other.role))) ||
      nodes.slice(1).some(({ element }) => element.role === "dialog"),
  };
}

/** A browser renames a tab unasked, as to show its memory use. The page's own title still counts, as the page's name. */
function stateOf({ element, key, control }: WindowElement): unknown[] {
  return [key, element.role === "tab" ? element.selected : control, element.focused];
}

/** On Linux each run of an application has a bus name of its own, and each window a path. Elsewhere windows can share an id. */
function identityOf({ pid, raw, stableId, name }: Element): string {
  return hash(
    "sha256",
    JSON.stringify([pid, raw.bus_name, stableId, raw.object_path ?? name?.replace(EDIT_MARKS, "")]),
  );
}

/** What tells one tab from another: a browser's page, or else the first field. */
function pageOf(nodes: Node[]): string {
  const elements = nodes.map(({ element }) => element);
  return (elements.find(({ role }) => role === "web_area") ?? elements.find(isText))?.stableId ?? "";
}

/** What is visible, in reading order, until the allowance is spent. A field's children can repeat a password's text. */
async function nodesOf(node: Node, allowance: { left: number }, isInPage = false): Promise<Node[]> {
  const { element } = node;
  const { role, name } = element;
  // Menus can hold hundreds of items, and none can be chosen. GTK calls the pages behind other tabs visible.
  const isShut = role === "menu_bar" || (role === "tab" && !element.selected);
  if (allowance.left-- <= 0 || isText(element) || isMasked(element) || isShut) return [node];
  const isEcho = (child: Element): boolean => role === "static_text" && child.role === role && child.name === name;
  const children = (await element.children())
    .filter((child) => child.visible && !isEcho(child))
    .map((child) => ({ element: child, box: boxOf(child) }));
  // A page's own order is the one to read it in, and its wrapped lines have boxes that overlap.
  const keepsOrder = isInPage || role === "web_area";
  const inside = (keepsOrder ? children : inReadingOrder(children)).map((child) =>
    nodesOf(child, allowance, keepsOrder),
  );
  return [{ ...node, holdsOthers: children.length > 0 }, ...(await Promise.all(inside)).flat()];
}

function boxOf({ bounds }: Element): Box | undefined {
  return bounds && bounds.x > NOWHERE && bounds.width > 0 && bounds.height > 0 ? bounds : undefined;
}
