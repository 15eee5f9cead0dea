import type { Element } from "@crowecawcaw/xa11y";
import type { Control } from "../messages.ts";

// What the model is shown of each element, and which action it takes.

const SECRET_NAME = /pass(word|code|phrase)|\bPIN\b|密码|口令/i;
const MASKED = /^[●•*]+$/;
const ACTS_AT_ONCE = /\b(submit|send|publish|post|pay|buy|order|delete)\b|提交|发送|发布|支付|购买|删除/i;

/** `secrets` are the elements that are, or have been, password fields. */
export function controlOf(element: Element, id: string, secrets: Set<Element>): Control {
  const { role, enabled, editable } = element;
  const name = element.name ?? "";
  if (secrets.has(element)) return { id, role: "password", name };
  if (mayBeSecret(element)) return { id, role: "possible_password", name };
  if (editable && isText(element)) {
    return { id, role, name, value: element.value ?? "", takes: enabled ? "fill" : undefined };
  }
  // A switch or a toggle button is left alone, since it tends to act at once.
  if (role !== "check_box") return { id, role, name, value: element.value ?? undefined };
  // Beside a password, any check box could be the one that reveals it.
  const isSafe = enabled && secrets.size === 0 && !ACTS_AT_ONCE.test(name);
  return { id, role, name, checked: element.checked === "on", takes: isSafe ? "tick" : undefined };
}

/** A password field whose text is revealed has only its name to go by or, if it has none, the label `before` it. */
export function isSecret(element: Element, before?: Element): boolean {
  const { atspi_role, ax_role, ax_subrole } = element.raw;
  if (atspi_role === "password text" || [ax_role, ax_subrole].includes("AXSecureTextField")) return true;
  const label = before?.role === "static_text" ? before.name : undefined;
  return isText(element) && (SECRET_NAME.test(element.name || label || "") || MASKED.test(element.value ?? ""));
}

/** On Windows the library does not pass on which fields are passwords, so any edit box could be. */
function mayBeSecret({ role, raw }: Element): boolean {
  return role === "text_field" && raw.atspi_role === undefined && raw.ax_role === undefined;
}

export function isText({ role }: Element): boolean {
  return role === "text_field" || role === "text_area";
}
