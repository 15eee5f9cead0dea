import { Sigma } from "lucide-react";
import { type ReactNode, useState } from "react";
import { columnName, PREVIEW_ROWS, type PreviewPart, type SheetCells } from "../../../protocol/index.ts";
import { Button } from "../../kit/Button.tsx";
import { Empty } from "../../kit/Empty.tsx";
import { Tabs } from "../../kit/Tabs.tsx";
import { text } from "../strings.ts";
import { CELL_MARKS, withMarks } from "./marks.ts";
import { Footer, Pager, Scroller } from "./parts.tsx";

const MAX_COLUMNS = 100;
const MAX_CELL_CHARS = 2000;
const NUMBER = /^[-+(]?\p{Sc}?\s?-?\d[\d.,:/\s-]*[%)\p{Sc}]?$/u;

type SheetViewProps = SheetCells & { shown: PreviewPart; wanted: PreviewPart; onChange(part: PreviewPart): void };

export function SheetView({ sheets, rows, more, shown, wanted, onChange }: SheetViewProps): ReactNode {
  const { sheet = 0, from = 1 } = wanted;
  const [showsFormulas, setShowsFormulas] = useState(false);
  const hasFormulas = rows.some(({ formulas }) => formulas);
  const isPaged = more || from > 1;
  const width = Math.max(0, ...rows.map(({ cells, formulas = [] }) => Math.max(cells.length, formulas.length)));
  const columns = Array.from({ length: Math.min(width, MAX_COLUMNS) }, (_, at) => columnName(at));

  return (
    <>
      {sheets.length > 1 && (
        <div className="preview-sheets">
          <Tabs
            label={text.sheets}
            value={String(sheet)}
            tabs={sheets.map(({ name, hidden }, at) => ({
              value: String(at),
              label: hidden ? text.hidden(name) : name,
            }))}
            onChange={(chosen) => onChange({ sheet: Number(chosen) })}
          />
        </div>
      )}
      <Scroller showing={[shown.sheet, shown.from].join()} className="preview-sheet">
        {rows.length === 0 ? (
          <Empty>{text.noRows}</Empty>
        ) : (
          <table>
            <thead>
              <tr>
                <th />
                {columns.map((name) => (
                  <th key={name} scope="col">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ number, hidden, cells, formulas }) => (
                <tr key={number}>
                  <th scope="row">{hidden ? text.hidden(String(number)) : number}</th>
                  {columns.map((name, at) => {
                    const cell = cells[at]?.slice(0, MAX_CELL_CHARS) ?? "";
                    const formula = formulas?.[at] || undefined;
                    if (showsFormulas && formula)
                      return (
                        <td key={name} className="mono">
                          <span>{formula}</span>
                        </td>
                      );
                    return (
                      <td key={name} title={formula} className={NUMBER.test(cell) ? "preview-number" : undefined}>
                        <span>{sheets.length > 0 ? withMarks(cell, CELL_MARKS) : cell}</span>
                      </td>
                    );
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Scroller>
      {(isPaged || hasFormulas || width > MAX_COLUMNS) && (
        <Footer>
          {isPaged && (
            <Pager
              label={text.fromRow}
              at={from}
              previous={from > 1 ? Math.max(1, from - PREVIEW_ROWS) : undefined}
              next={more ? (rows.at(-1)?.number ?? 0) + 1 : undefined}
              onGo={(row) => onChange({ sheet, from: row })}
            />
          )}
          {width > MAX_COLUMNS && text.firstColumns(MAX_COLUMNS)}
          <span className="spacer" />
          {hasFormulas && (
            <Button
              variant="quiet"
              icon={Sigma}
              aria-pressed={showsFormulas}
              onClick={() => setShowsFormulas(!showsFormulas)}
            >
              {text.formulas}
            </Button>
          )}
        </Footer>
      )}
    </>
  );
}
