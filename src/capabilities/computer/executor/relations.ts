import type { Element } from "@crowecawcaw/xa11y";
import { ask, output } from "./programs.ts";

// The library does not pass on relations. Windows and browsers put a field's label in its name, but GTK 3 does not.

/** AT-SPI's "labelled by" is number 2. */
const LABELLED_BY = /uint32 2\s+array \[([^\]]*)\]/;

let bus: string | undefined;

/** The object paths of the elements that the application says label a field. Empty on other systems than Linux. */
export async function labelsOf({ raw: { bus_name, object_path } }: Element): Promise<string[]> {
  if (typeof object_path !== "string") return [];
  bus ??=
    process.env.AT_SPI_BUS_ADDRESS ?? /"(.*)"/.exec(await ask("org.a11y.Bus", "GetAddress", "/org/a11y/bus"))?.[1];
  const call = [`--dest=${bus_name}`, object_path, "org.a11y.atspi.Accessible.GetRelationSet"];
  const targets = LABELLED_BY.exec(await output("dbus-send", [`--bus=${bus}`, "--print-reply", ...call]))?.[1] ?? "";
  return targets.match(/(?<=object path ")[^"]+/g) ?? [];
}
