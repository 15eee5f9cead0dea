import { expect, test } from "vitest";
import { partsOf } from "../../src/capabilities/computer/executor/controls.ts";
import { describeObservation } from "../../src/capabilities/computer/texts.ts";

const field = { role: "text_field", name: "City", value: "hunter2", enabled: true, editable: true };

test("an edit box is read and filled only on a system that marks passwords", async () => {
  const shownWith = async (raw: object) => (await partsOf([{ element: { ...field, raw } }], "window"))[0].control;

  expect(await shownWith({ control_type_id: 50004 })).toEqual({ id: "e0", role: "possible_password", name: "City" });
  expect(await shownWith({ ax_role: "AXTextField" })).toMatchObject({ value: "hunter2", takes: "fill" });
});

test("the model is told when it sees only the start of a field", () => {
  const controls = [{ id: "e1", role: "text_area", name: "Body", value: "a".repeat(5000), takes: "fill" }];
  expect(describeObservation({ id: "o1", controls })).toContain("only the start of 5000 characters");
});
