import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runs } from "../goals/support.ts";
import { says } from "../support/model.ts";
import { openChat } from "./chat.ts";

const files = { "a.txt": "one\ntwo\nthree\n", ".gitignore": "*.log\n" };
const edits = [runs("sed -i s/two/2/ a.txt; echo new > b.txt; echo x > out.log"), says("Edited.")];

async function afterWork(script, scene = {}) {
  const chat = await openChat({ script, files, ...scene });
  await chat.api["session/mode"]({ session: chat.session, mode: "auto" });
  await chat.button(/^(Work in a copy|在副本里工作)$/).click();
  await chat.page.getByText(/^(In a copy|在副本里)$/).waitFor();
  await chat.say("Edit the notes");
  const bar = chat.page.getByRole("region", { name: /^(Changes in the copy|副本里的改动)$/ });
  await bar.getByText("3").waitFor();
  const path = (name) => join(chat.workspace, name);
  const read = (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : null);
  return { ...chat, bar, path, read, dialog: chat.page.getByRole("dialog") };
}

const press = (place, name) => place.getByRole("button", { name, exact: true }).click();

test("work in a copy is reviewed, applied, taken back and discarded", async () => {
  const { page, bar, dialog, read } = await afterWork(edits);
  expect([read("a.txt"), read("b.txt")]).toEqual([files["a.txt"], null]);
  await press(page, "Work in a copy");
  await page.getByText("Apply or discard them first").first().waitFor();
  await press(bar, "Review");
  await dialog.locator(".diff-added", { hasText: "new" }).waitFor();
  await press(dialog, "Apply");
  await bar.getByText("Applied to your folder").waitFor();
  expect([read("a.txt"), read("b.txt")]).toEqual(["one\n2\nthree\n", "new\n"]);

  await press(bar, "Undo apply");
  await press(dialog, "Undo");
  await press(dialog, "Done");
  expect([read("a.txt"), read("b.txt")]).toEqual([files["a.txt"], null]);
  await press(bar, "Discard");
  await press(dialog, "Discard");
  await bar.waitFor({ state: "detached" });
});

test("a turn in the copy is undone there, and a fork has the work too", async () => {
  const { page, bar, dialog, api, session } = await afterWork(edits);
  const fork = await api["session/fork"]({ session, message_id: "m4" });
  await press(page.getByRole("region", { name: "Summary of this turn" }), "Undo");
  await press(dialog, "Undo");
  await press(dialog, "Done");
  await bar.waitFor({ state: "detached" });
  expect((await api["copy/status"]({ session: fork.id })).changes).toHaveLength(3);
});

test("a conflict with the person's edit goes back to the agent", async () => {
  const { page, bar, dialog, read, path } = await afterWork([
    ...edits,
    runs("sed -i '/^[<=>]/d' a.txt"),
    says("Both kept."),
  ]);
  writeFileSync(path("a.txt"), "one\nmine\nthree\n");
  await press(bar, "Apply");
  await dialog.getByText("Both changed the same lines").waitFor();
  expect(read("b.txt")).toBe(null);
  await press(dialog, "Resolve in the copy");
  await page.getByText("Both kept.").first().waitFor();
  await press(bar, "Apply");
  await bar.getByText("Applied to your folder").waitFor();
  expect(read("a.txt")).toBe("one\nmine\n2\nthree\n");
});
