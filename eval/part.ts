// Runs one function of a task in the current folder, apart from the evaluation, since a check loads the model's code.
import { TASKS } from "./tasks/index.ts";

const [name, part] = process.argv.slice(2);
await TASKS[name][part as "prepare" | "check" | "solve"]?.();
