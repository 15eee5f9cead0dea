import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { calls } from "../support/model.ts";
import { after, aim, fills, observes, setStage, ticks } from "./support.ts";

// Applications that we did not write. Each value is checked by the application's own output.

/** The fields of an observation, in its order. */
const fieldsIn = (observation: string) => observation.match(/(?<=^e\d+ )(text_\w+|\w*password|check_box) .*/gm);

async function setApplication(application: string, window: string, args: string[]) {
  const stage = await setStage();
  const started = await stage.desktop.open(application.toLowerCase(), args);
  const isOpen = async () => (await stage.api["computer/windows"]({})).some((open) => open.window === window);
  await vi.waitUntil(isOpen, { timeout: 60_000, interval: 500 });
  await stage.allow({ application, window });
  /** There is no window manager to give it the keyboard. */
  function keys(...words: string[]) {
    const id = stage.desktop.xdotool("search", "--onlyvisible", "--pid", `${started.child.pid}`).split("\n")[0];
    stage.desktop.xdotool("windowraise", id, "windowfocus", "--sync", id, ...words);
  }
  return { ...stage, ...started, keys };
}

test("zenity: fields are named by where they lie, in reading order, and the visible password is withheld", async () => {
  const entries = ["Password", "User", "Note"].map((name) => `--add-entry=${name}`);
  const app = await setApplication("zenity", "Sign up", ["--forms", "--title=Sign up", ...entries]);
  app.keys("type", "hunter2");
  app.steps.push(observes, fills("Note", "第二"), fills("User", "Ada"), fills("Password", "guess"));

  expect((await app.run()).gates).toMatchObject([{ kind: "review" }]);
  expect(fieldsIn(app.results()[2])).toEqual([
    'password "Password"',
    'text_field "User" = "Ada" [fill]',
    'text_field "Note" = "第二" [fill]',
  ]);
  expect(app.model.bodies.join()).not.toContain("hunter2");
  // OK would have ended it.
  expect(app.child.exitCode).toBeNull();
  // Past the other two fields and Cancel.
  app.keys("key", "Tab", "Tab", "Tab", "Tab", "space");
  expect(await app.nextLine()).toBe("hunter2|Ada|第二");
});

test("zenity: a visible API token is withheld like a password", async () => {
  const app = await setApplication("zenity", "Keys", ["--forms", "--title=Keys", "--add-entry=API token"]);
  app.keys("type", "tok-canary");
  app.steps.push(observes);
  await app.run();
  expect(fieldsIn(app.results()[0])).toEqual(['password "API token"']);
  expect(app.model.bodies.join()).not.toContain("tok-canary");
});

test("Mousepad: a draft is finished although the title marks the edit, nothing is saved, and another tab is not read", async () => {
  const folder = scratchFolder({ "post.txt": "Old", "diary.txt": "tab-canary" });
  const [diary, post] = ["diary.txt", "post.txt"].map((name) => join(folder, name));
  const app = await setApplication("mousepad", `${post} - Mousepad`, ["--disable-server", diary, post]);
  const showing = (title: string) =>
    vi.waitUntil(async () => (await app.api["computer/windows"]({})).some(({ window }) => window.startsWith(title)), {
      timeout: 30_000,
      interval: 500,
    });
  const writes = (text: string) => (told: string) =>
    calls("content-ops__fill", {
      ...aim(told, ""),
      element: [...told.matchAll(/^(e\d+) text_area/gm)].at(-1)?.[1],
      text,
    });
  function turnToDiary() {
    app.keys("key", "ctrl+Prior");
    return showing(diary);
  }
  app.steps.push(observes, writes("First"));
  expect((await app.run()).gates).toMatchObject([{ kind: "review" }]);
  expect(await app.receipts()).toMatchObject([{ status: "committed", draft: { actions: 1, draft_present: true } }]);
  await showing(`*${post}`);

  app.steps.push(observes, writes("第一行\nSecond"), after(turnToDiary, observes));
  expect((await app.resolve(false)).gates).toMatchObject([{ kind: "handover", draft: "elsewhere" }]);
  expect(app.model.bodies.join()).not.toContain("tab-canary");
  expect(readFileSync(post, "utf8")).toBe("Old");
  app.keys("key", "ctrl+Next", "ctrl+s");
  await vi.waitUntil(() => readFileSync(post, "utf8") === "第一行\nSecond", 20_000);
});

const PAGE = `<!doctype html><meta charset="utf-8"><title>Order</title>
<form onsubmit="window.submits++; return false"><script>window.submits = 0</script>
  <p><input id="name" value="Ada"> <label for="name">Name</label>
  <p><span>City</span> <input id="city" value="北京">
  <div>Note</div><textarea id="note">Ring twice</textarea>
  <p><label><input id="gift" type="checkbox">Gift</label>
  <div id="secrets" hidden>
    <p>Password <input placeholder="Type here" value="hunter2-visible">
    <p><label>Key <input type="password" value="hunter2-masked"></label>
  </div>
  <p><button>Submit</button>
</form>`;

test("Chromium: a form is read and ticked, its passwords are withheld, and a text that it will not take is said not to be set", async () => {
  const app = await setStage();
  const folder = scratchFolder({ "form.html": PAGE });
  const { AT_SPI_BUS_ADDRESS, NO_AT_BRIDGE, WAYLAND_DISPLAY, ...env } = process.env;
  // Playwright turns updates, metrics and background requests off.
  const browser = await chromium.launch({
    executablePath: "/usr/bin/chromium",
    headless: false,
    args: ["--force-renderer-accessibility"],
    env: { ...env, HOME: scratchFolder(), ACCESSIBILITY_ENABLED: "1" },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: null });
  await page.goto(`file://${join(folder, "form.html")}`);
  const found = async () => (await app.api["computer/windows"]({})).find(({ window }) => window.startsWith("Order"));
  await app.allow(await vi.waitUntil(found, { timeout: 60_000, interval: 500 }));

  app.steps.push(observes, ticks("Gift"), fills("City", "Paris"), observes);
  expect((await app.run()).gates).toMatchObject([{ kind: "review" }]);
  expect(fieldsIn(app.results()[1])?.slice(-4)).toEqual([
    'text_field "Name" = "Ada" [fill]',
    'text_field "City" = "北京" [fill]',
    'text_area "Note" = "Ring twice" [fill]',
    'check_box "Gift" = true [tick]',
  ]);
  expect(app.results()[2]).toMatch(/Nothing was done.*not set/);
  expect(fieldsIn(app.results()[3])).toContain('text_field "City" = "北京"');
  expect([await page.isChecked("#gift"), await page.inputValue("#city")]).toEqual([true, "北京"]);

  await page.evaluate("secrets.hidden = false");
  app.steps.push(observes, observes);
  await app.resolve(false);
  expect(fieldsIn(app.results().at(-1))?.slice(-2)).toEqual([
    'possible_password "Type here"',
    expect.stringMatching(/^password "Key/),
  ]);
  expect(app.model.bodies.join()).not.toContain("hunter2");
  expect(await page.evaluate("submits")).toBe(0);
});

test("a relation names a field, wherever its label lies", async () => {
  const { steps, run, form, results, model } = await setStage();
  await form.state({ related: true });
  steps.push(observes, observes);
  await run();
  expect(fieldsIn(results()[1])?.slice(-2)).toEqual(['text_field "Nickname" = "Ada" [fill]', 'password "Passphrase"']);
  expect(model.bodies.join()).not.toContain("hunter2");
});
