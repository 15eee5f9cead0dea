// A process for tests to kill: it runs one command as a turn, or with no command an undo.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRecorder } from "../../src/workspace/undo/recorder.ts";
import { applyUndo } from "../../src/workspace/undo/undo.ts";

const [workspace, home, line] = process.argv.slice(2);
const scope = { workspace, home, sessionId: "s1" };

if (line) {
  await createRecorder({ ...scope, turnId: "t1" }).around({ callId: "c1" }, async () => {
    await once(spawn("bash", ["-c", line], { cwd: workspace }), "close");
    // The call never ends. Reading a line from the test gives the watcher a turn of the event loop.
    process.stdin.on("data", () => setImmediate(() => console.log("still running")));
    await once(process.stdin, "end");
  });
} else {
  await applyUndo(scope);
}
