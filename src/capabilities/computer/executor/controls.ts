import type { Element } from "@crowecawcaw/xa11y";
import type { Control } from "../messages.ts";
import { type Box, type Placed, readingOf } from "./layout.ts";
import { labelsOf } from "./relations.ts";
import { namesSecret } from "./secret-names.ts";

// What the model is shown of each element, and which action it takes.

export type Node = { element: Element; box?: Box; holdsOthers?: boolean };

/** `key` identifies the same element in a later snapshot. */
export type WindowElement = { element: Element; key: string; control: Control };

type Named = { element: Element; key: string; name: string; secrecy?: "password" | "possible_password" };

const MASKED = /^[●•*]+$/;
const ACTS_AT_ONCE = /\b(submit|send|publish|post|pay|buy|order|delete)\b|提交|发送|发布|支付|购买|删除/i;

/** Each field that has been a password in this executor's life. It stays one if the person reveals its text. */
const everSecret = new Set<string>();

/** `nodes` are all of one window, whose identity is `window`. */
export async function partsOf(nodes: Node[], window: string): Promise<WindowElement[]> {
  const placed = await placesOf(nodes);
  const all = placed.filter((each) => each !== undefined);
  const named = nodes.map(({ element }, index): Named => {
    const [key, place] = [element.stableId ?? String(index), placed[index]];
    if (place?.kind !== "field") return { element, key, name: element.name ?? "" };
    const { label = "", isBesideSecret } = readingOf(place, all, namesSecret);
    const name = place.text || label;
    const isSecret = isMasked(element) || namesSecret(name) || MASKED.test(element.value ?? "");
    if (isSecret) everSecret.add(window + key);
    // A field's own name may be a mere placeholder, so the text beside it counts too.
    const mayBeSecret = isBesideSecret || namesSecret(label) || hidesItsKind(element);
    const secrecy = everSecret.has(window + key) ? "password" : mayBeSecret ? "possible_password" : undefined;
    return { element, key, name, secrecy };
  });
  const hasSecret = named.some(({ element, secrecy }) => secrecy === "password" || (secrecy && !hidesItsKind(element)));
  return named.map((each, index) => ({
    element: each.element,
    key: each.key,
    control: controlOf(each, `e${index}`, hasSecret),
  }));
}

/** A field's text is its own name, or else that of the labels to which the application relates it. */
async function placesOf(nodes: Node[]): Promise<(Placed | undefined)[]> {
  const textOf = (path: string): string => nodes.find(({ element }) => element.stableId === path)?.element.name ?? "";
  const places = nodes.map(async ({ element, box, holdsOthers }): Promise<Placed | undefined> => {
    const { role, name } = element;
    if (isText(element) || isMasked(element)) {
      const related = name ? "" : (await labelsOf(element)).map(textOf).join(" ").trim();
      return { kind: "field", box, text: name || related, isRelated: related !== "" };
    }
    if (role === "static_text") return name?.trim() ? { kind: "label", box, text: name.trim() } : undefined;
    return holdsOthers || role === "group" ? undefined : { kind: "other", box };
  });
  return Promise.all(places);
}

function controlOf({ element, name, secrecy }: Named, id: string, hasSecret: boolean): Control {
  const { role, enabled, editable } = element;
  if (secrecy) return { id, role: secrecy, name };
  if (editable && isText(element)) {
    return { id, role, name, value: element.value ?? "", takes: enabled ? "fill" : undefined };
  }
  // A switch or a toggle button is left alone, since it tends to act at once.
  if (role !== "check_box") return { id, role, name, value: element.value ?? undefined };
  // Beside a password, any check box could be the one that reveals it.
  const isSafe = enabled && !hasSecret && !ACTS_AT_ONCE.test(name);
  return { id, role, name, checked: element.checked === "on", takes: isSafe ? "tick" : undefined };
}

export function isMasked({ raw: { atspi_role, ax_role, ax_subrole } }: Element): boolean {
  return atspi_role === "password text" || [ax_role, ax_subrole].includes("AXSecureTextField");
}

/** On Windows the library does not pass on which fields are passwords, so any edit box could be. */
function hidesItsKind({ role, raw }: Element): boolean {
  return role === "text_field" && raw.atspi_role === undefined && raw.ax_role === undefined;
}

export function isText({ role }: Element): boolean {
  return role === "text_field" || role === "text_area";
}
