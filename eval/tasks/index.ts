import type { Task } from "../task.ts";
import { BUGS } from "./bugs.ts";
import { FEATURES } from "./features.ts";
import { MIGRATIONS } from "./migrations.ts";
import { REPORTS } from "./reports.ts";

export const TASKS: Record<string, Task> = { ...BUGS, ...FEATURES, ...MIGRATIONS, ...REPORTS };
