import type * as z from "zod";
import { appMethods } from "./methods/app.ts";
import { attachedMethods } from "./methods/attached.ts";
import { capabilityMethods } from "./methods/capabilities.ts";
import { changeMethods } from "./methods/changes.ts";
import { computerMethods } from "./methods/computer.ts";
import { connectorMethods } from "./methods/connectors.ts";
import { copyMethods } from "./methods/copies.ts";
import { explainMethods } from "./methods/explain.ts";
import { fileMethods } from "./methods/files.ts";
import { goalMethods } from "./methods/goals.ts";
import { historyMethods } from "./methods/history.ts";
import { ledgerMethods } from "./methods/ledgers.ts";
import type { Method } from "./methods/method.ts";
import { policyMethods } from "./methods/policy.ts";
import { sessionMethods } from "./methods/sessions.ts";
import { settingsMethods } from "./methods/settings.ts";
import { toolSettingsMethods } from "./methods/tool-settings.ts";
import { turnMethods } from "./methods/turns.ts";
import { workMethods } from "./methods/work.ts";
import { workspaceMethods } from "./methods/workspaces.ts";

/** All that a front end can ask of the engine. The preload, the WebSocket client and the validation derive from it. */
export const methods = {
  ...appMethods,
  ...workspaceMethods,
  ...sessionMethods,
  ...historyMethods,
  ...turnMethods,
  ...policyMethods,
  ...workMethods,
  ...toolSettingsMethods,
  ...ledgerMethods,
  ...changeMethods,
  ...copyMethods,
  ...fileMethods,
  ...explainMethods,
  ...settingsMethods,
  ...goalMethods,
  ...connectorMethods,
  ...attachedMethods,
  ...capabilityMethods,
  ...computerMethods,
};

type Methods = typeof methods;

export type MethodName = keyof Methods;
export type InputOf<Name extends MethodName> = z.input<Methods[Name]["input"]>;
export type CheckedInputOf<Name extends MethodName> = z.output<Methods[Name]["input"]>;
export type OutputOf<Name extends MethodName> = Methods[Name] extends Method<z.ZodType, infer Output> ? Output : never;

/** Called as `api["session/list"]({})`. Each method rejects with a `Failure`. */
export type Api = { [Name in MethodName]: (input: InputOf<Name>) => Promise<OutputOf<Name>> };

export const METHOD_NAMES = Object.keys(methods) as MethodName[];

/** The named methods, over any way of carrying a call. */
export function apiOver(call: (name: MethodName, input: unknown) => Promise<unknown>): Api {
  return Object.fromEntries(METHOD_NAMES.map((name) => [name, (input: unknown) => call(name, input)])) as Api;
}
