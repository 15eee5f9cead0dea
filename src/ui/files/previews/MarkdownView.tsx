import { type ReactNode, useMemo } from "react";
import { type FileLinkProps, FileLinks } from "../../kit/file-links.ts";
import { MAX_PARSED_CHARS, Markdown } from "../../kit/Markdown.tsx";
import { splitBlocks } from "../../kit/markdown-blocks.ts";
import { useEngineQuery } from "../../query/hooks.ts";
import { FileLink } from "../FileLink.tsx";
import { text } from "../strings.ts";
import { besideFile, Footer, Scroller, WhenNear } from "./parts.tsx";

const FRONT_MATTER = /^---\n(\w[\w-]*:[\s\S]*?)\n---\n/;
const PIECE_CHARS = 10_000;

type MarkdownViewProps = { text: string; isStart?: boolean; session: string; path: string };

/** Its links and pictures are those of the file's own folder. */
export function MarkdownView({ text: source, isStart, session, path: file }: MarkdownViewProps): ReactNode {
  const pieces = useMemo(() => piecesOf(source.replace(FRONT_MATTER, "```yaml\n$1\n```\n")), [source]);
  const links = useMemo(
    () => ({
      Link: (props: FileLinkProps) => (
        <FileLink {...props} session={session} path={besideFile(file, props.path) ?? ""} />
      ),
      Image: (props: FileLinkProps) => (
        <Picture {...props} session={session} path={besideFile(file, props.path) ?? ""} />
      ),
    }),
    [session, file],
  );
  return (
    <>
      <Scroller>
        <div className="preview-prose">
          <FileLinks value={links}>
            {pieces.map((piece, index) => (
              <WhenNear key={index} height={piece.length / 2} now={index === 0}>
                <Markdown>{piece}</Markdown>
              </WhenNear>
            ))}
          </FileLinks>
        </div>
      </Scroller>
      {isStart && <Footer>{text.onlyStart}</Footer>}
    </>
  );
}

/** Only a long file is cut up, since footnotes and reference links do not reach across the cuts. */
function piecesOf(source: string): string[] {
  if (source.length <= MAX_PARSED_CHARS) return [source];
  const pieces = [""];
  for (const block of splitBlocks(source)) {
    if (`${pieces.at(-1)}`.length > PIECE_CHARS) pieces.push(block);
    else pieces[pieces.length - 1] += block;
  }
  return pieces;
}

function Picture({ session, path, children, fallback }: FileLinkProps & { session: string }): ReactNode {
  const { data } = useEngineQuery("files/preview", { session, path });
  return data?.kind === "image" ? <img src={data.url} alt={String(children)} /> : fallback;
}
