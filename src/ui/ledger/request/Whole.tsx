import type { ReactNode } from "react";
import type { Frame, RequestView } from "../../../protocol/index.ts";
import { toolOf } from "../../../protocol/index.ts";
import { Fields } from "../Fields.tsx";
import { Fold } from "../Fold.tsx";
import { Text } from "../MessageText.tsx";
import { text as ledgerText } from "../strings.ts";
import { Parts } from "./Parts.tsx";
import { text } from "./strings.ts";

export function Whole({ request: { frame, parts } }: { request: RequestView }): ReactNode {
  return (
    <section aria-label={text.whole}>
      <h3>{text.whole}</h3>
      {frame && <FrameFolds frame={frame} />}
      <Fold label={text.messages} aside={<span className="meta">{parts.length}</span>}>
        <Parts parts={parts} first={100} />
      </Fold>
    </section>
  );
}

function FrameFolds({ frame: { model, options, system, tools } }: { frame: Frame }): ReactNode {
  return (
    <>
      <Fold label={text.model} aside={<span className="meta truncate">{model}</span>}>
        <Fields value={{ model, ...options }} />
      </Fold>
      <Fold
        label={text.system}
        aside={<span className="meta">{ledgerText.characters(system.length)}</span>}
        holds={system}
      >
        <pre className="output">{system}</pre>
      </Fold>
      <Fold label={text.tools} aside={<span className="meta">{tools.length}</span>} holds={JSON.stringify(tools)}>
        {tools.map(toolOf).map((tool) => (
          <Fold key={tool.name} label={<code>{tool.name}</code>} holds={JSON.stringify(tool)}>
            <Text>{`${tool.description}\n\n${JSON.stringify(tool.parameters, null, 2)}`}</Text>
          </Fold>
        ))}
      </Fold>
    </>
  );
}
