import { deleteFile } from "./delete-file.ts";
import { editFile } from "./edit-file.ts";
import { glob } from "./glob.ts";
import { listDir } from "./list-dir.ts";
import { readFile } from "./read-file.ts";
import { search } from "./search.ts";
import type { Tool } from "./tool.ts";
import { writeFile } from "./write-file.ts";

export const readTools: Tool[] = [readFile, listDir, glob, search];

export const writeTools: Tool[] = [writeFile, editFile, deleteFile];
