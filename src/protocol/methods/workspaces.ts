import * as z from "zod";
import type { Text } from "../text.ts";
import { takes } from "./method.ts";

/** `problem` says why the folder cannot be used now: it was moved, say. `demo` marks the scripted demo's folder. */
export type Workspace = { path: string; name: string; demo: boolean; problem?: string; i18n?: Text };

/** `roots` are the places to jump to: the home folder, and each drive. */
export type FolderListing = {
  path: string;
  parent?: string;
  folders: { name: string; path: string }[];
  roots: string[];
};

const path = z.string().min(1);

export const workspaceMethods = {
  /** In the order in which they were added. */
  "workspace/list": takes({}).gives<Workspace[]>(),
  /** Adding one twice is harmless. The result has its real path. */
  "workspace/add": takes({ path }).gives<Workspace>(),
  /** Takes it off the list and deletes nothing. Refused while one of its sessions is at work. */
  "workspace/remove": takes({ path }).gives(),
  /** Shows the system's folder picker, where `app/info` says `desktop`. Null if the person cancels. Adds nothing. */
  "workspace/pick": takes({}).gives<string | null>(),
  /** The folders in one folder, by default the user's own, for choosing one in a browser. */
  "workspace/browse": takes({ path: path.optional() }).gives<FolderListing>(),
  /** For `@`: the files that best match, relative to the workspace, best first. */
  "workspace/listFiles": takes({
    workspace: path,
    query: z.string(),
    limit: z.int().min(1).max(200).default(20),
  }).gives<string[]>(),
};
