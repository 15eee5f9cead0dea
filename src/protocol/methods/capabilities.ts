import * as z from "zod";
import type { BindingView, ExtensionView, OfferedTool, ReceiptView } from "../capabilities.ts";
import { takes } from "./method.ts";

const goal = z.string().min(1);
const extension = z.string().min(1);
const capability = z.string().min(1);

/** Who calls from outside. `computer_use` is an attached host's declaration that it takes those tools. */
const caller = { goal, agent: z.string().min(1).optional(), computer_use: z.boolean().default(false) };

export const capabilityMethods = {
  /** Starts nothing. */
  "extension/list": takes({}).gives<ExtensionView[]>(),
  /** `source` is "computer", a manifest, or a folder that holds one. It runs the doctor, and grants nothing. */
  "extension/install": takes({ source: z.string().trim().min(1) }).gives<ExtensionView>(),
  /** Runs the doctor first, and changes nothing if that fails. So does a rollback. */
  "extension/enable": takes({ extension }).gives<ExtensionView>(),
  /** Resolves once its server has ended. */
  "extension/disable": takes({ extension }).gives<ExtensionView>(),
  /** Starts its server, and checks that the files and tools are still those of its revision. */
  "extension/doctor": takes({ extension }).gives<ExtensionView>(),
  /** To the revision before, unless one is named. */
  "extension/rollback": takes({ extension, revision: z.string().min(1).optional() }).gives<ExtensionView>(),
  /** Removes every revision. Goals keep their bindings, which then give no tools. */
  "extension/uninstall": takes({ extension }).gives(),

  "capability/bindings": takes({ goal }).gives<BindingView[]>(),
  /** Replaces any binding of that capability. `extension` is needed if two provide it; `revision` is the one that was shown. */
  "capability/bind": takes({
    goal,
    capability,
    operations: z.array(z.string()).min(1),
    extension: extension.optional(),
    revision: z.string().min(1).optional(),
  }).gives<BindingView>(),
  "capability/unbind": takes({ goal, capability }).gives(),
  /** Oldest first. */
  "capability/receipts": takes({ goal }).gives<ReceiptView[]>(),
  /** The owner's side of a receipt: what was sent, and what was read back. */
  "capability/receipt_detail": takes({ goal, receipt: z.string().min(1) }).gives<string>(),
  /** The tools that the goal's bindings give now. Every runtime gets these. */
  "capability/tools": takes(caller).gives<OfferedTool[]>(),
  /** A write is refused unless the agent is attached and its attempt is open. */
  "capability/call": takes({
    ...caller,
    tool: z.string().min(1),
    arguments: z.record(z.string(), z.unknown()).default({}),
  }).gives<{ text: string; failed: boolean }>(),
};
