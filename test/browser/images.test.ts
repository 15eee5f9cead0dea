import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { batch, says } from "../support/model.ts";
import { byRole } from "../support/subagents.ts";
import { openChat } from "./chat.ts";

const look = ["read_file", { path: "icon.png" }];

test("what the model and a subagent saw is shown under the call, and in the request", async () => {
  const icon = readFileSync("src/desktop/icon.png");
  const { page, say, transcript, button } = await openChat({
    files: { "icon.png": icon },
    script: byRole([batch(look, ["subagent", { type: "explore", task: "Describe the icon." }])], (_task, round) =>
      round === 0 ? batch(look) : says("A road."),
    ),
  });
  const shown = (place) => place.getByRole("img", { name: "Image 1" });
  await say("Look at the icon.");
  await transcript.getByText("Done.").waitFor();
  expect(await shown(transcript).getAttribute("src")).toBe(`data:image/png;base64,${icon.toString("base64")}`);

  await transcript.getByRole("button", { name: /Describe the icon/ }).click();
  await shown(transcript).nth(1).waitFor();

  await button("Show the request behind this").last().click();
  await page
    .getByRole("button", { name: /Image of \d+×\d+ pixels/ })
    .last()
    .click();
  await shown(page.locator(".ledger-message")).waitFor();
});
