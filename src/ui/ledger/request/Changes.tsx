import { createPatch } from "diff";
import { type ReactNode, useMemo } from "react";
import type { Frame, RequestView } from "../../../protocol/index.ts";
import { Diff } from "../../kit/Diff.tsx";
import { useEngineQuery } from "../../query/hooks.ts";
import { Fold } from "../Fold.tsx";
import { IdLink } from "../IdLink.tsx";
import { useViewer } from "../place.ts";
import { Parts } from "./Parts.tsx";
import { causes, text } from "./strings.ts";

export function Changes({ request }: { request: RequestView }): ReactNode {
  const { previous, parts, frame } = request;
  const added = parts.filter(({ is_new }) => is_new);
  const altered = added.filter(isAltered);
  return (
    <section aria-label={text.changes}>
      <div className="request-heading">
        <h3>{text.changes}</h3>
        {previous && <IdLink id={previous.context_id} />}
      </div>
      <p>{sentenceOn(request, added.length)}</p>
      {previous?.frame_changed && frame && (
        <Fold label={text.frameChanged}>
          <FrameDiff previousId={previous.context_id} frame={frame} />
        </Fold>
      )}
      <Parts parts={added.filter((part) => !isAltered(part))} first={6} />
      {altered.length > 0 && (
        <Fold label={text.altered(altered.length)}>
          <Parts parts={altered} first={20} />
        </Fold>
      )}
      {previous && previous.dropped.length > 0 && (
        <Fold label={text.dropped(previous.dropped.length)}>
          <Parts parts={previous.dropped} first={20} />
        </Fold>
      )}
    </section>
  );
}

function sentenceOn({ previous, record }: RequestView, added: number): string {
  if (!previous) return text.first;
  if (record.cut) return causes[record.cut.cause](record.cut.budget);
  return added === 0 ? text.repeated : text.extended(added, previous.kept);
}

function frameText({ model, options, system, tools }: Frame): string {
  return `${JSON.stringify({ model, ...options }, null, 2)}\n${system}\n${JSON.stringify(tools, null, 2)}\n`;
}

function FrameDiff({ previousId, frame }: { previousId: string; frame: Frame }): ReactNode {
  const { session, thread } = useViewer();
  const before = useEngineQuery("ledger/request", { session, thread, id: previousId }).data?.frame;
  const patch = useMemo(() => before && createPatch("frame", frameText(before), frameText(frame)), [before, frame]);
  return patch && <Diff diff={patch} />;
}

/** A new result that carries a warning is still shown as new. */
function isAltered({ rule }: RequestView["parts"][number]): boolean {
  return rule !== undefined && rule !== "cut_warning";
}
