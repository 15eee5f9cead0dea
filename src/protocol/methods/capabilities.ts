import * as z from "zod";
import type { BindingView, CallResult, ExtensionView, OfferedTool, ReceiptView } from "../capabilities.ts";
import { takes } from "./method.ts";

const goal = z.string().min(1);
const extension = z.string().min(1);
const capability = z.string().min(1);

/** May be left out when the goal has only one. */
const agent = z.string().min(1).optional();
const call = { tool: z.string().min(1), arguments: z.record(z.string(), z.unknown()).default({}) };
/** The host's session must be the one that is attached. `computer_use` declares that it takes those tools too. */
const host = { goal, agent: z.string().min(1), session: z.string().min(1), computer_use: z.boolean().default(false) };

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
  /** `extension` is needed if two provide it; `revision` is the one that was shown. */
  "capability/bind": takes({
    goal,
    capability,
    /** They join those that are bound at this revision or, with `only`, replace them. */
    operations: z.array(z.string()).min(1),
    only: z.boolean().default(false),
    extension: extension.optional(),
    revision: z.string().min(1).optional(),
  }).gives<BindingView>(),
  "capability/unbind": takes({ goal, capability }).gives(),
  /** Oldest first. */
  "capability/receipts": takes({ goal }).gives<ReceiptView[]>(),
  /** The owner's side of a receipt: what was sent, and what was read back. */
  "capability/receipt_detail": takes({ goal, receipt: z.string().min(1) }).gives<string>(),
  /** The tools that the goal's bindings give now, apart from computer use. */
  "capability/tools": takes({ goal, agent }).gives<OfferedTool[]>(),
  /** The person runs one that only reads. */
  "capability/call": takes({ goal, agent, ...call }).gives<CallResult>(),
  /** What a managed runtime is offered, for an attached host. */
  "capability/host_tools": takes(host).gives<OfferedTool[]>(),
  /** A write is refused unless the host's own attempt is open. */
  "capability/host_call": takes({ ...host, ...call }).gives<CallResult>(),
};
