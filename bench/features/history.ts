// How fast the engine opens and searches a long session.
import { writeLongSession } from "../../test/support/long-session.ts";
import { serve } from "../support/longhaul.ts";
import { newPlace } from "../support/place.ts";
import { median } from "../support/stats.ts";
import { figure, table } from "../support/table.ts";
import { repeat, timed } from "../support/time.ts";

const SIZES = [10_000, 100_000];
const ROUNDS = 7;

using place = newPlace();
await using engine = await serve(place);
const { workspace } = place;
const { api } = engine;

async function times(call: () => Promise<unknown>) {
  const all = await repeat(ROUNDS, () => timed(call));
  return `${figure(median(all))} (first ${figure(all[0])})`;
}

const columns: Record<string, string>[] = [];
for (const messages of SIZES) {
  const { id: session } = await api["session/create"]({ workspace });
  writeLongSession((await api["ledger/meta"]({ session })).folder, messages);
  const find = (query: string) => () => api["history/find"]({ session, view: "conversation", query });
  const { marks } = await api["history/page"]({ session, around: `m${messages / 2}` });
  columns.push({
    open: await times(() => api["history/open"]({ session })),
    "middle page": await times(() => api["history/page"]({ session, around: `m${messages / 2}` })),
    "a turn's summary": await times(() => api["summary/turn"]({ session, done: marks[0]?.id ?? "" })),
    questions: await times(() => api["history/questions"]({ session })),
    "find, rare": await times(find("Answer 77:")),
    "find, common": await times(find("代码")),
    "open for writing": await times(() => api["session/rename"]({ session, title: "Long" })),
  });
}
const rows = Object.keys(columns[0]).map((title) => [title, ...columns.map((column) => column[title])]);
console.log(table([["Median ms, by messages", ...SIZES.map(figure)], ...rows]));
