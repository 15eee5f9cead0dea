import { Lexer } from "marked";
import { memo, type ReactNode, useMemo, useRef } from "react";
import ReactMarkdown, { type Components, type ExtraProps } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { Boundary } from "./Boundary.tsx";
import { CodeBlock } from "./CodeBlock.tsx";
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

/** Text on its way. Finished blocks are kept as they are, and only the tail is parsed again. */
function Growing({ source }: { source: string }): ReactNode {
  const finished = useRef<string[]>([]);
  const blocks = useMemo(() => {
    const kept = source.startsWith(finished.current.join("")) ? finished.current : [];
    const rest = source.slice(kept.join("").length);
    const tail = rest.length > MAX_PARSED_CHARS ? [rest] : Lexer.lex(rest).map((token) => token.raw);
    // A blank line may yet turn out to be inside a list, so the block before it stays open too.
    finished.current = [...kept, ...tail.slice(0, -3)];
    return [...kept, ...tail.slice(0, -1), remend(tail.at(-1) ?? "", { linkMode: "text-only" })];
  }, [source]);
  return blocks.map((block, index) => block.trim() && <GrowingBlock key={index} source={block} />);
}

/** Code can run to hundreds of lines, and needs no parsing beyond its fence. */
const GrowingBlock = memo(function GrowingBlock({ source }: { source: string }): ReactNode {
  const [token] = source.startsWith("```") ? Lexer.lex(source) : [];
  if (token?.type !== "code") return <Block source={source} />;
  const closed = source.trimEnd().endsWith("\n```");
  return <CodeBlock code={closed ? `${token.text}\n` : token.text} language={token.lang} />;
});

/** Untrusted Markdown. HTML stays text, no image loads, and links open outside the window. */
export function Markdown({ children, streaming }: { children: string; streaming?: boolean }): ReactNode {
  return (
    <div className="markdown">
      {streaming ? <Growing source={children.replace(/\r\n?/g, "\n")} /> : <Block source={children} />}
    </div>
  );
}
