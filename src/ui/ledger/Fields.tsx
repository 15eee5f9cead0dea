import { type ReactNode, useMemo } from "react";
import { showSession } from "../app/navigation.ts";
import { formatDateTime } from "../i18n/format.ts";
import { CopyButton } from "../kit/CopyButton.tsx";
import { useList } from "../query/hooks.ts";
import { Fold } from "./Fold.tsx";
import { IdLink, Link } from "./IdLink.tsx";
import { useViewer } from "./place.ts";

const ID_FIELD = /^((turn|trace|message|context|request|inbox|input|call|tool_call)_id|through)$/;
const TIME_FIELD = /(^|_)at$/;
/** Left out of the list, because the inspector's heading and the raw JSON already show them. */
const STAMP = ["v", "id", "at"];

/** A record's fields under their own names, with each id as a link. */
export function Fields({ value }: { value: object }): ReactNode {
  const fields = flatten(value).filter(([path]) => !STAMP.includes(path));
  return (
    <dl className="ledger-fields">
      {fields.map(([path, field]) => (
        <div key={path}>
          <dt>{path}</dt>
          <dd>
            <FieldValue name={path.split(".").at(-1) ?? path} value={field} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function flatten(value: object, prefix = ""): [path: string, value: unknown][] {
  return Object.entries(value).flatMap(([name, field]) => {
    // The keys of `seen` are paths, too long for a name.
    const nested = typeof field === "object" && field !== null && !Array.isArray(field) && name !== "seen";
    return nested ? flatten(field, `${prefix}${name}.`) : [[prefix + name, field]];
  });
}

function FieldValue({ name, value }: { name: string; value: unknown }): ReactNode {
  const { go } = useViewer();
  if (typeof value === "number" && TIME_FIELD.test(name)) return formatDateTime(value);
  if (typeof value !== "string") return JSON.stringify(value);
  if (name === "session_id") return <SessionLink name={value} />;
  if (name === "subagent_id") return <Link onFollow={() => go({ thread: value, tab: "messages" })}>{value}</Link>;
  return ID_FIELD.test(name) && value ? <IdLink id={value} /> : value;
}

/** Links a session's name: this session's to its meta tab, and another's to that session, if it still exists. */
function SessionLink({ name }: { name: string }): ReactNode {
  const { session, thread, go } = useViewer();
  const all = useList("session/list");
  const workspace = all.find(({ id }) => id === session)?.workspace;
  const named = all.find((each) => each.name === name && each.workspace === workspace);
  if (!named) return name;
  return (
    <Link onFollow={() => (named.id === session ? go({ thread, tab: "meta" }) : showSession(named.id))}>{name}</Link>
  );
}

type RawJsonProps = { label: string; json: string; searched?: boolean };

/** Shown indented, and copied exactly as it is. */
export function RawJson({ label, json, searched = true }: RawJsonProps): ReactNode {
  return (
    <Fold label={label} aside={<CopyButton value={json} />} holds={searched ? json : ""}>
      <Indented json={json} />
    </Fold>
  );
}

function Indented({ json }: { json: string }): ReactNode {
  const indented = useMemo(() => JSON.stringify(JSON.parse(json), null, 2), [json]);
  return <pre className="output">{indented}</pre>;
}
