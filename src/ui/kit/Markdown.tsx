import { memo, type ReactNode, useRef } from "react";
import ReactMarkdown, { type Components, type ExtraProps } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { Boundary } from "./Boundary.tsx";
import { CodeBlock } from "./CodeBlock.tsx";
import { fencedCode, splitBlocks } from "./markdown-blocks.ts";
import { text } from "./strings.ts";
import "./markdown.css";

/** Past this the parser could hold up the window, so the text shows as it is. */
const MAX_PARSED_CHARS = 50_000;
const PLUGINS = [remarkGfm, remarkCjkFriendly];

function Link({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener">
      {children}
    </a>
  );
}

function Fence({ node }: ExtraProps): ReactNode {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const source = code.children[0]?.type === "text" ? code.children[0].value : "";
  return <CodeBlock code={source} language={/language-(.+)/.exec(String(code.properties.className))?.[1]} />;
}

const COMPONENTS: Components = {
  a: Link,
  pre: Fence,
  // Loading an image would tell its host whatever the model put in the address.
  img: ({ src = "", alt }) => <Link href={src}>{text.image(alt || src)}</Link>,
};

const Block = memo(function Block({ source }: { source: string }): ReactNode {
  const plain = <p className="markdown-plain">{source}</p>;
  if (source.length > MAX_PARSED_CHARS) return plain;
  return (
    <Boundary fallback={plain}>
      <ReactMarkdown
        remarkPlugins={PLUGINS}
        remarkRehypeOptions={{ footnoteLabel: text.footnotes }}
        components={COMPONENTS}
      >
        {source}
      </ReactMarkdown>
    </Boundary>
  );
});

/** Each block is rendered apart, so that only the last is parsed again as the text grows. */
function Streaming({ source }: { source: string }): ReactNode {
  const parsedChars = useRef(0);
  if (source.length - parsedChars.current > MAX_PARSED_CHARS) return <StreamingBlock source={source} isLast={false} />;
  parsedChars.current = source.length;
  return splitBlocks(source).map((block, index, all) => (
    <StreamingBlock key={index} source={block} isLast={index === all.length - 1} />
  ));
}

const StreamingBlock = memo(function StreamingBlock({
  source,
  isLast,
}: {
  source: string;
  isLast: boolean;
}): ReactNode {
  // Code can run to hundreds of lines, and needs no parsing beyond its fence.
  const fenced = fencedCode(source);
  if (fenced) return <CodeBlock {...fenced} />;
  // `remend` closes the emphasis and links that are still open.
  return <Block source={(isLast ? remend(source, { linkMode: "text-only" }) : source).trimEnd()} />;
});

/** Untrusted Markdown. HTML stays text, no image loads, and links open outside the window. */
export function Markdown({ children, streaming }: { children: string; streaming?: boolean }): ReactNode {
  return (
    <div className="markdown">
      {streaming ? <Streaming source={children.replace(/\r\n?/g, "\n")} /> : <Block source={children} />}
    </div>
  );
}
