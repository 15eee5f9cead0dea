import { type Approval, riskOf } from "../../protocol/index.ts";
import type { Person } from "../../session/index.ts";
import { printable, styled } from "../terminal.ts";
import { allowLabels, describeRequest } from "../work/person.ts";
import type { Menu, Option } from "./menu.ts";

/** `lead` is printed first. It rejects once `signal` aborts. */
export type Interrupt = <Value>(menu: Menu<Value>, signal: AbortSignal, lead?: string) => Promise<Value>;

export function chatPerson(interrupt: Interrupt, onShown: (callId: string) => void): Person {
  return {
    approve(request, signal) {
      const { once, always } = allowLabels(request);
      const options: Option<Approval>[] = [
        { label: once, value: { allow: true }, words: ["y", "yes"] },
        ...(always ? [{ label: always, value: { allow: true as const, always: true }, words: ["a", "always"] }] : []),
        { label: "Deny", value: { allow: false }, words: ["n", "no"] },
      ];
      onShown(request.call_id);
      const menu: Menu<Approval> = {
        title: `Allow ${request.tool}?`,
        options,
        selected: riskOf(request.reason) === "irreversible" ? options.length - 1 : 0,
        other: { hint: "or say what to do instead", value: (note) => ({ allow: false, note }) },
      };
      return interrupt(menu, signal, describeRequest(request));
    },
    answer({ question, options }, signal) {
      const menu: Menu<string> = {
        title: "Your answer",
        options: options.map((label) => ({ label, value: label, words: [label.toLowerCase()] })),
        other: { hint: options.length > 0 ? "or your own answer" : "Type it, then Enter", value: String },
      };
      return interrupt(menu, signal, `\n${styled(["bold", "yellow"], printable(question))}`);
    },
  };
}
