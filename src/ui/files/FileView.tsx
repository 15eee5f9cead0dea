import { ArrowLeft, Code, FolderOpen, SquareArrowOutUpRight } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { PreviewPart } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { type FileTarget, showFile } from "../app/navigation.ts";
import { attempt } from "../app/toasts.ts";
import { localized } from "../i18n/codes.ts";
import { baseName } from "../i18n/format.ts";
import { Boundary } from "../kit/Boundary.tsx";
import { Button, IconButton } from "../kit/Button.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { useLive } from "./live.ts";
import { CodeView } from "./previews/CodeView.tsx";
import { DocumentView } from "./previews/DocumentView.tsx";
import { DocxView } from "./previews/DocxView.tsx";
import { HtmlView } from "./previews/HtmlView.tsx";
import { ImageView, PageView } from "./previews/ImageView.tsx";
import { MarkdownView } from "./previews/MarkdownView.tsx";
import { NoPreview } from "./previews/parts.tsx";
import { SheetView } from "./previews/SheetView.tsx";
import { text } from "./strings.ts";

const HAS_SOURCE = /\.(md|markdown|html?|svg|csv|tsv|ipynb)$/i;

type FileViewProps = { session: string; target: FileTarget; close: ReactNode };

/** One file: its name, what can be done with it, and its preview, which follows the file as it changes. */
export function FileView({ session, target, close }: FileViewProps): ReactNode {
  const { path, line } = target;
  const name = baseName(path);
  const body = useRef<HTMLElement>(null);
  const [part, setPart] = useState<PreviewPart>({ source: line !== undefined && HAS_SOURCE.test(path) });
  const info = useLive("files/info", { session, path });
  const answer = useEngineQuery("files/preview", info.data && { session, path, version: info.data.version, ...part });
  const failure = info.failure ?? answer.failure;

  useEffect(() => {
    if (!body.current?.contains(document.activeElement)) body.current?.focus();
  }, []);

  function preview(): ReactNode {
    const { data, input: shown = part } = answer;
    if (failure) return <NoPreview>{localized(failure)}</NoPreview>;
    if (!data) return <p className="files-waiting meta">{text.reading}</p>;
    switch (data.kind) {
      case "text":
        return <CodeView {...data} name={name} target={target} />;
      case "markdown":
        return <MarkdownView {...data} session={session} path={path} />;
      case "document":
        return <DocumentView {...data} />;
      case "docx":
        return <DocxView {...data} />;
      case "html":
        return <HtmlView html={data.text} session={session} path={path} />;
      case "image":
        return <ImageView key={info.data?.version} url={data.url} name={name} />;
      case "page":
        return <PageView {...data} shown={shown.page} wanted={part.page} onTurn={(page) => setPart({ page })} />;
      case "sheet":
        return <SheetView {...data} shown={shown} wanted={part} onChange={setPart} />;
    }
  }

  return (
    <>
      <header className="files-header files-header-file">
        <IconButton icon={ArrowLeft} label={text.back} keys="Escape" onClick={() => showFile(undefined)} />
        <h2 className="truncate" title={path}>
          {name}
        </h2>
        <span className="truncate meta spacer">{path.slice(0, -name.length - 1)}</span>
        {HAS_SOURCE.test(path) && (
          <IconButton
            icon={Code}
            label={text.source}
            aria-pressed={part.source ?? false}
            onClick={() => setPart({ source: !part.source })}
          />
        )}
        <IconButton
          icon={FolderOpen}
          label={text.reveal}
          disabled={!info.data}
          onClick={() => attempt(api["files/reveal"]({ session, path }))}
        />
        {info.data?.canOpen && (
          <Button
            variant="quiet"
            icon={SquareArrowOutUpRight}
            onClick={() => attempt(api["files/open"]({ session, path }))}
          >
            {text.open}
          </Button>
        )}
        {close}
      </header>
      <section ref={body} className="files-preview" aria-label={text.preview(name)} tabIndex={-1}>
        <Boundary key={answer.data?.kind}>{preview()}</Boundary>
      </section>
    </>
  );
}
