import { Check, Minus, X } from "lucide-react";
import type { ReactNode } from "react";
import { API_NAMES, MODEL_CAPABILITIES, type ModelCapabilities, type ProfileReport } from "../../../protocol/index.ts";
import { api } from "../../api.ts";
import { useAction } from "../../app/calls.ts";
import { failureSentence } from "../../i18n/codes.ts";
import { Button } from "../../kit/Button.tsx";
import { Problem } from "../../kit/Problem.tsx";
import { invalidate } from "../../query/cache.ts";
import { useEngineQuery } from "../../query/hooks.ts";
import { text } from "./fact-strings.ts";

/** What is known of the profile in use. Showing it calls no service. */
export function ProfileFacts(): ReactNode {
  const { data: report, failure } = useEngineQuery("model/report", {});
  const probing = useAction();
  const problem = probing.failure ?? failure;
  if (!report) return problem && <Problem failure={problem} />;

  const { name, probe, stated, facts } = report;
  const models = probe?.models ?? stated?.models;
  const known: ModelCapabilities = { images: facts.images, reasoning: Boolean(facts.efforts?.length) || undefined };
  const runProbe = (): Promise<void> => api["model/probe"]({ name }).then(() => invalidate("model/report"));
  return (
    <section className="model-facts" aria-label={text.title(report.model)}>
      <header>
        <div className="spacer">
          <h3>{text.title(report.model)}</h3>
          <output className={probe?.health.ok === false ? "meta tone-failed" : "meta"}>
            {probing.busy ? text.probing : healthOf(report)}
          </output>
        </div>
        <Button disabled={probing.busy} onClick={() => probing.run(runProbe)}>
          {text.probe}
        </Button>
      </header>
      <dl>
        {MODEL_CAPABILITIES.map((capability) => (
          <Fact key={capability} name={text[capability]}>
            <Support found={probe?.capabilities[capability] ?? known[capability]} />
          </Fact>
        ))}
        <Fact name={text.api}>{API_NAMES[report.api]}</Fact>
        <Fact name={text.limits}>{facts.window ? text.tokens(facts.window, facts.maxOutput) : text.unknown}</Fact>
        <Fact name={text.price}>{facts.price ? text.rates(facts.price) : text.unknown}</Fact>
        <Fact name={text.catalogue}>{stated?.as_of ?? report.catalogue}</Fact>
        <Fact name={text.models}>
          {models ? text.offered(models.length, models.includes(report.model)) : text.unknown}
        </Fact>
        {probe?.served_by && <Fact name={text.servedBy}>{probe.served_by}</Fact>}
      </dl>
      {problem && <Problem failure={problem} />}
    </section>
  );
}

function healthOf({ probe, verified }: ProfileReport): string {
  if (!probe) return verified ? text.takenAsVerified : text.notProbed;
  const { health, at } = probe;
  if (health.ok) return text.healthy(at, health.ms);
  return text.failed(at, failureSentence(health.code)) + (health.retry_at ? text.until(health.retry_at) : "");
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="meta">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

const SUPPORT = {
  true: { Icon: Check, words: "yes", className: "tone-verified" },
  false: { Icon: X, words: "no", className: "tone-failed" },
  undefined: { Icon: Minus, words: "unknown", className: "" },
} as const;

function Support({ found }: { found?: boolean }): ReactNode {
  const { Icon, words, className } = SUPPORT[`${found}`];
  return (
    <>
      <Icon className={className} />
      {text[words]}
    </>
  );
}
