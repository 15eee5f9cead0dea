import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { claims, runs, setGoal } from "../goals/support.ts";

test("a grant with the network off cuts off commands and checks and withholds the web, until it is opened", async () => {
  vi.stubEnv("LONGHAUL_SANDBOX", undefined);
  let visits = 0;
  const server = createServer((socket) => socket.end(`${++visits}`)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const visit = `cat < /dev/tcp/127.0.0.1/${server.address().port}`;
  const script = [runs("bash visit.sh"), claims, runs("bash visit.sh")];
  const app = await setGoal(
    { check: "bash visit.sh", budget: { attempts: 1 } },
    { script, files: { "visit.sh": visit } },
  );
  const offersWeb = () => app.model.requests.at(-1).tools.some((tool) => tool.function.name.includes("fetch"));

  await app.api["goal/grant"]({ goal: app.goal, network: "off" });
  expect([(await app.run()).state, visits, offersWeb()]).toEqual(["needs_you", 0, false]);

  await app.api["goal/grant"]({ goal: app.goal, network: "open" });
  expect([(await app.resolve(true)).state, visits, offersWeb()]).toEqual(["finished", 2, true]);
});
