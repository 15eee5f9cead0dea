import * as z from "zod";
import { session, takes, typedText } from "./method.ts";
import type { SessionSummary } from "./sessions.ts";

const language = z.enum(["system", "en", "zh"]);
const locale = z.string().max(100);
const theme = z.enum(["system", "light", "dark"]);
const layout = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

/** Kept by the engine, because a browser's own storage is lost when the port changes. */
export const preferencesSchema = z.object({
  language: language.default("system"),
  /** What `system` means to the window, for what the engine itself says to people, as in Lark. */
  locale: locale.optional(),
  theme: theme.default("system"),
  /** The session to show when the window opens. */
  session: session.nullable().default(null),
  /** Whatever else the window wants back, such as the width of a pane. */
  layout: layout.default({}),
});

export type Preferences = z.infer<typeof preferencesSchema>;

export type AppInfo = { version: string; platform: string; desktop: boolean; home: string; slots: number };

export const appMethods = {
  /** `platform` is Node's name for the system: `win32`, `darwin` or `linux`. */
  "app/info": takes({}).gives<AppInfo>(),
  /** The defaults, until something is set. */
  "preferences/get": takes({}).gives<Preferences>(),
  /** Changes only what is given, also within `layout`. */
  "preferences/set": takes({
    language: language.optional(),
    locale: locale.optional(),
    theme: theme.optional(),
    session: session.nullish(),
    layout: layout.optional(),
  }).gives<Preferences>(),
  /** All unsent text, by key. */
  "draft/list": takes({}).gives<Record<string, string>>(),
  /** `key` is a session's id, or any other name. Empty text removes the draft. Call it after a pause in typing. */
  "draft/set": takes({ key: z.string().min(1), text: typedText }).gives(),
  /** Makes a scratch workspace and starts a task there against the scripted model. Model settings are untouched. */
  "demo/start": takes({ language: z.enum(["en", "zh"]).default("en") }).gives<SessionSummary>(),
};
