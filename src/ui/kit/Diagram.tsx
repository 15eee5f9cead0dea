import { Code } from "lucide-react";
import { type ReactNode, useState } from "react";
import { createStore, perKey, useStore } from "../store.ts";
import { IconButton } from "./Button.tsx";
import { CodeBlock } from "./CodeBlock.tsx";
import type { Drawing } from "./diagram.worker.ts";
import { text } from "./strings.ts";

const MAX_MS = 20_000;
/** A wide diagram shrinks to this part of its size, and then scrolls. */
const SMALLEST = 0.6;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Null if it cannot be drawn. A layout that does not end costs only its worker. */
function draw(source: string): Promise<Drawing | null> {
  worker ??= new Worker(new URL("./diagram.worker.ts", import.meta.url), { type: "module" });
  const running = worker;
  return new Promise((resolve) => {
    function giveUp(): void {
      running.terminate();
      worker = undefined;
      settle(null);
    }
    function settle(drawing: Drawing | null): void {
      clearTimeout(timer);
      resolve(drawing);
    }
    const timer = setTimeout(giveUp, MAX_MS);
    running.onerror = giveUp;
    running.onmessage = ({ data }) => settle(data);
    running.postMessage(source);
  });
}

/** Kept, so that a row that scrolls back into view has its height at once. */
const drawingOf = perKey((source) => {
  const drawing = createStore<Drawing | null | undefined>(undefined);
  queue = queue.then(() => draw(source)).then(drawing.set);
  return drawing;
});

/** A Mermaid diagram, as a picture: an SVG in an `img` runs no script, loads nothing and has no links. */
export function Diagram({ source }: { source: string }): ReactNode {
  const drawing = useStore(drawingOf(source));
  const [showsSource, setShowsSource] = useState(false);
  return (
    <figure className="diagram">
      {drawing && (
        <div className="diagram-picture">
          {(["light", "dark"] as const).map((theme) => (
            <img
              key={theme}
              className={`diagram-${theme}`}
              src={drawing[theme]}
              alt={text.diagram}
              width={drawing.width}
              height={drawing.height}
              style={{ minWidth: drawing.width * SMALLEST }}
            />
          ))}
        </div>
      )}
      {drawing && (
        <IconButton
          icon={Code}
          label={text.diagramSource}
          aria-pressed={showsSource}
          onClick={() => setShowsSource(!showsSource)}
        />
      )}
      {(!drawing || showsSource) && <CodeBlock code={source} />}
      {drawing === null && <figcaption className="meta">{text.badDiagram}</figcaption>}
    </figure>
  );
}
