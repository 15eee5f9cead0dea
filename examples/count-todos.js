// Runs one turn in the current folder with a tool of your own, and then audits it.
// Usage: node count-todos.js (after `longhaul model set`, or with the LONGHAUL_* variables)
import { auditSession, defineTool, openSession } from "longhaul";
import * as z from "zod";

const submit = defineTool({
  name: "submit",
  description: "Submit the number of TODO comments.",
  input: z.object({ count: z.int() }),
  effect: () => ({ class: "read" }),
  run({ count }) {
    console.log(`TODO comments: ${count}`);
    return { text: "Received." };
  },
});

// With no `person`, reads run and writes are refused.
const session = await openSession({ workspace: "." });
try {
  session.send("Count the TODO comments in this folder and submit the number.");
  const done = await session.run({ tools: [submit] });
  const { requests, faults } = auditSession(session.folder);
  console.log(`The turn ${done.reason}. The audit found ${requests} requests and ${faults.length} faults.`);
} finally {
  await session.close();
}
