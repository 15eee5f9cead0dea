import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { initSync, Model } from "@ironcalc/wasm";
import { Failure } from "../../../protocol/index.ts";
import {
  BEYOND_ENGINE,
  type Formula,
  faultOf,
  forEngine,
  forExcel,
  MALFORMED,
  needsArray,
  parseFormula,
  slice,
} from "./formula.ts";
import { addressOf, type Filled, type FilledSheet, quoted } from "./sheet.ts";

type Place = [sheet: number, row: number, column: number];
type Placed = { cell: Filled; formula: Formula; at: Place; address: string };

const SPILLS = "gives several values. Write a formula for each cell";
/** The formula itself is at fault, and no data could mend it. */
const FAULTS: Record<string, string> = {
  "#ERROR!": MALFORMED,
  "#N/IMPL!": BEYOND_ENGINE,
  "#CIRC!": "depends on itself",
  "#SPILL!": SPILLS,
};
const GIVES_DATE = /^(E?DATE|EOMONTH|TODAY|WORKDAY)\(/i;
/** A smaller result is the days between two dates. */
const LONGEST_SPAN_DAYS = 36_525;
const CELL_TYPES = { number: 1, logical: 4, error: 16 };
const LAST_COLUMN = 16_384;

/** Gives each formula its result, and the form in which Excel stores it. */
export function calculate(sheets: FilledSheet[]): void {
  initSync({ module: readFileSync(createRequire(import.meta.filename).resolve("@ironcalc/wasm/wasm_bg.wasm")) });
  const model = new Model("book", "en", Intl.DateTimeFormat().resolvedOptions().timeZone, "en");
  model.pauseEvaluation();
  // One more sheet, for the results as text: the engine gives out a number only as it would show it, which is rounded.
  const names = [...sheets.map(({ name }) => name), crypto.randomUUID().slice(0, 30)];
  for (const [index, name] of names.entries()) {
    if (index > 0) model.newSheet();
    model.renameSheet(index, name);
  }

  const placed: Placed[] = [];
  for (const [index, sheet] of sheets.entries()) {
    for (const [row, cells] of sheet.rows.entries()) {
      for (const [column, cell] of cells.entries()) {
        const { value } = cell;
        const at: Place = [index, row + 1, column + 1];
        if (value !== null) model.setUserInput(...at, typeof value === "string" ? `'${value}` : String(value));
        if (!cell.formula) continue;
        const formula = parseFormula(cell.formula);
        placed.push({ cell, formula, at, address: addressOf(sheet, row, column) });
        model.setUserInput(...at, `=${forEngine(formula)}`);
        model.setUserInput(
          sheets.length,
          placed.length,
          1,
          `=${addressOf({ name: quoted(sheet.name) }, row, column)}&""`,
        );
      }
    }
  }
  model.evaluate();

  for (const [index, each] of placed.entries()) {
    const { cell, formula, at } = each;
    const type = model.getCellType(...at);
    cell.isError = type === CELL_TYPES.error;
    const shownAt: Place = cell.isError ? at : [sheets.length, index + 1, 1];
    const result = model.getFormattedCellValue(...shownAt);
    refuse(each, faultOf(formula, model.getCellContent(...at).slice(1), names));
    refuse(each, spills(model, at) ? SPILLS : cell.isError && FAULTS[result]);

    cell.formula = forExcel(formula);
    cell.isArray = needsArray(formula);
    cell.value = type === CELL_TYPES.number ? Number(result) : type === CELL_TYPES.logical ? result === "TRUE" : result;
    if (GIVES_DATE.test(formula.text) && Number(result) > LONGEST_SPAN_DAYS) cell.format ??= "yyyy-mm-dd";
  }
  refuseHiddenFaults(model, placed);
  model.free();
}

function refuse({ address, formula }: Placed, fault: string | false | undefined): void {
  if (fault) throw new Failure("bad_input", `the formula in ${address}, =${formula.text.slice(0, 200)}, ${fault}.`);
}

function spills(model: Model, at: Place): boolean {
  const shape = model.getCellArrayStructure(...at);
  return typeof shape === "object" && "DynamicAnchor" in shape && shape.DynamicAnchor.some((count) => count > 1);
}

/** IFERROR, or a branch not taken, can hide a faulty call. So inner calls are tried alone, once for a formula that is filled down. */
function refuseHiddenFaults(model: Model, placed: Placed[]): void {
  const trials = new Map<string, { owner: Placed; at: Place }>();
  for (const owner of placed) {
    for (const { start, end } of owner.formula.calls.slice(1)) {
      const call = slice(owner.formula, start, end);
      const shape = call.replace(/\d+/g, "");
      if (trials.has(shape)) continue;
      const at: Place = [owner.at[0], trials.size + 1, LAST_COLUMN];
      trials.set(shape, { owner, at });
      model.setUserInput(...at, `=SUM(${forEngine(parseFormula(call))})`);
    }
  }
  if (trials.size > 0) model.evaluate();
  for (const { owner, at } of trials.values()) {
    const result = model.getFormattedCellValue(...at);
    refuse(owner, (result === "#ERROR!" || result === "#N/IMPL!") && FAULTS[result]);
  }
}
