import { Popover } from "@base-ui/react/popover";
import { ChartLine } from "lucide-react";
import type { ReactNode } from "react";
import { showLedger } from "../app/navigation.ts";
import { formatCompact, formatCost, formatCount, formatPercent } from "../i18n/format.ts";
import { Button } from "../kit/Button.tsx";
import type { Feed } from "../session/feed.ts";
import { useStore } from "../store.ts";
import { text } from "./strings.ts";

export function ContextMeter({ feed }: { feed: Feed }): ReactNode {
  const context = useStore(feed.store, ({ live }) => live?.context);
  const usage = useStore(feed.store, ({ live }) => live?.usage);
  const cost = useStore(feed.store, ({ live }) => live?.cost);
  if (!context || !usage || usage.input === 0) return null;
  const used = Math.min(1, context.chars / context.budget);

  return (
    <Popover.Root>
      <Popover.Trigger
        openOnHover
        delay={150}
        className="button button-quiet button-small meter"
        aria-label={text.meter(formatPercent(used))}
      >
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="8" r="6" />
          <circle cx="8" cy="8" r="6" pathLength={1} strokeDasharray={`${used} 1`} />
        </svg>
        <span className="meta">{cost ? formatCost(cost) : formatPercent(used)}</span>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner align="end" sideOffset={6} className="positioner">
          <Popover.Popup className="popup meter-details" aria-label={text.context}>
            <h2>
              {text.context} <span>{formatPercent(used)}</span>
            </h2>
            <progress value={used} aria-label={text.context} />
            <p className="meta">{text.characters(formatCompact(context.chars), formatCompact(context.budget))}</p>
            <dl>
              <dt>{text.input}</dt>
              <dd>{formatCount(usage.input)}</dd>
              <dt>{text.cached}</dt>
              <dd>{`${formatCount(usage.cached)} · ${formatPercent(usage.cached / usage.input)}`}</dd>
              <dt>{text.output}</dt>
              <dd>{formatCount(usage.output)}</dd>
              <dt>{text.cost}</dt>
              <dd>{cost ? formatCost(cost) : text.noPrice}</dd>
            </dl>
            {usage.estimated && <p className="meta">{text.estimated}</p>}
            {cost?.estimated && !usage.estimated && <p className="meta">{text.listPrice}</p>}
            <Popover.Close render={<Button icon={ChartLine} />} onClick={() => showLedger({ chart: true })}>
              {text.chart}
            </Popover.Close>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
