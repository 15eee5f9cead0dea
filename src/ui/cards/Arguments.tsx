import { Fragment, type ReactNode } from "react";
import { Literal } from "../kit/Literal.tsx";
import { text } from "./strings.ts";

/** A call's arguments by name, with each text as it would arrive: its own lines, and no escapes. */
export function Arguments({ json }: { json: string }): ReactNode {
  const value = parsed(json);
  return <div className="card-arguments">{json === "{}" ? text.noArguments : <Value value={value} />}</div>;
}

function Value({ value }: { value: unknown }): ReactNode {
  if (typeof value === "string" && value !== "") return <Literal>{value}</Literal>;
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length === 0) return <code>{JSON.stringify(value)}</code>;
  return (
    <dl>
      {entries.map(([name, inner], index) => (
        <Fragment key={name}>
          <dt>
            <Literal>{Array.isArray(value) ? `${index + 1}.` : name}</Literal>
          </dt>
          <dd>
            <Value value={inner} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** Some tools word their own preview. */
function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}
