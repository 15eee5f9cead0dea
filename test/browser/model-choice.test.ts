import { expect, test } from "vitest";
import { fails, says } from "../support/model.ts";
import { startService } from "../support/service.ts";
import { openChat } from "./chat.ts";

test("a session keeps the model and effort chosen beside its message box, and shows their cost", async () => {
  const { page, button, say, model, transcript, restart, api } = await openChat({
    async prepare({ api, workspace, model }) {
      await api["model/save"]({ name: "big", profile: { baseUrl: model.url, model: "gpt-5.2" } });
      await api["settings/update"]({ profile: "test" });
      await api["session/create"]({ workspace });
    },
  });
  await button("scripted").click();
  await page.getByRole("menuitemradio", { name: "gpt-5.2" }).click();
  await button("gpt-5.2").click();
  await page.getByRole("menuitemradio", { name: "Extra high" }).click();
  await button("gpt-5.2 · Extra high").waitFor();
  expect((await api["settings/get"]({})).profile).toBe("test");

  await restart();
  await button("gpt-5.2 · Extra high").waitFor();
  await say("Hello");
  await transcript.getByText(/≈\$0\.00\d/).waitFor();
  expect(model.requests).toMatchObject([{ model: "gpt-5.2", reasoning_effort: "xhigh" }]);
});

test("a refused model offers the service's others, and the turn goes on with the one chosen", async () => {
  const { page, button, say, model, transcript } = await openChat({
    script: [fails(404, { code: "model_not_found", message: "No such model." }), says("Here I am.")],
    async prepare({ api, workspace, model }) {
      const { url } = await startService({ "/v1/models": () => ({ data: [{ id: "newer" }] }) }, model.url);
      await api["model/save"]({ name: "mine", profile: { baseUrl: url, model: "retired" }, apiKey: "the-key" });
      await api["session/create"]({ workspace });
    },
  });
  await say("Hello");
  await button("Choose another model").click();
  await page.getByRole("menuitem", { name: "newer" }).click();
  await transcript.getByText("Here I am.").waitFor();
  expect([model.requests[1].model, model.headers[1].authorization]).toEqual(["newer", "Bearer the-key"]);
});
