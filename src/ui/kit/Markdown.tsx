import { createContext, memo, type ReactNode, use, useRef } from "react";
import ReactMarkdown, { type Components, type ExtraProps, type Options } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { Boundary } from "./Boundary.tsx";
import { CodeBlock } from "./CodeBlock.tsx";
import { Diagram } from "./Diagram.tsx";
import { Formula } from "./Formula.tsx";
import { decodedPath, type FileLinkProps, FileLinks, markPaths } from "./file-links.ts";
import { fencedCode, splitBlocks } from "./markdown-blocks.ts";
import { fenceFormulas, inlineFormulas } from "./markdown-math.ts";
import { text } from "./strings.ts";
import "./markdown.css";

/** Past this the parser could hold up the window, so the text shows as it is. */
export const MAX_PARSED_CHARS = 50_000;
const REHYPE_PLUGINS = [markPaths];

/** Whether more of this block is to come. A diagram is drawn only once it is whole. */
const IsGrowing = createContext(false);

/** A link to a file, where the screen has a place to show one. */
export function Path(props: FileLinkProps): ReactNode {
  const links = use(FileLinks);
  return links ? <links.Link {...props} /> : (props.fallback ?? props.children);
}

function Link({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) {
    return (
      <Path path={decodedPath(href)} fallback={<span title={href}>{children}</span>}>
        {children}
      </Path>
    );
  }
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener">
      {children}
    </a>
  );
}

/** Loading a remote image would tell its host whatever the model put in the address. */
function Picture({ src = "", alt = "" }: { src?: string; alt?: string }): ReactNode {
  const Image = use(FileLinks)?.Image;
  const link = <Link href={src}>{text.image(alt || src)}</Link>;
  return Image ? (
    <Image path={decodedPath(src)} fallback={link}>
      {alt}
    </Image>
  ) : (
    link
  );
}

function Fenced({ code, language }: { code: string; language?: string }): ReactNode {
  if (language === "mermaid" && !use(IsGrowing)) return <Diagram source={code} />;
  const block = <CodeBlock code={code} language={language} />;
  return language === "math" ? (
    <div>
      <Formula tex={code} display>
        {block}
      </Formula>
    </div>
  ) : (
    block
  );
}

function InlineFormula({ children }: { children?: ReactNode }): ReactNode {
  const source = String(children);
  const marks = /^(\$\$|\\)/.test(source) ? 2 : 1;
  return (
    <Formula tex={source.slice(marks, -marks)} display={/^(\$\$|\\\[)/.test(source)}>
      {source}
    </Formula>
  );
}

function Fence({ node }: ExtraProps): ReactNode {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const source = code.children[0]?.type === "text" ? code.children[0].value : "";
  return <Fenced code={source} language={/language-(.+)/.exec(String(code.properties.className))?.[1]} />;
}

const COMPONENTS: Components = {
  a: Link,
  pre: Fence,
  img: Picture,
  var: InlineFormula,
  data: ({ value, children }) => <Path path={String(value)}>{children}</Path>,
};

/** `Link` decides what an address may do. The default would also drop those of files. */
const keepAddress: Options["urlTransform"] = (address) => address;

const Block = memo(function Block({ source }: { source: string }): ReactNode {
  const plain = <p className="markdown-plain">{source}</p>;
  if (source.length > MAX_PARSED_CHARS) return plain;
  return (
    <Boundary fallback={plain}>
      <ReactMarkdown
        remarkPlugins={[remarkGfm, remarkCjkFriendly, [inlineFormulas, source]]}
        rehypePlugins={REHYPE_PLUGINS}
        urlTransform={keepAddress}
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
    <IsGrowing key={index} value={index === all.length - 1}>
      <StreamingBlock source={block} isLast={index === all.length - 1} />
    </IsGrowing>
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
  if (fenced) return <Fenced {...fenced} />;
  // `remend` closes the emphasis and links that are still open.
  return <Block source={(isLast ? remend(source, { linkMode: "text-only", katex: false }) : source).trimEnd()} />;
});

/** Untrusted Markdown. HTML stays text, no image loads, and links open outside the window. */
export function Markdown({ children, streaming }: { children: string; streaming?: boolean }): ReactNode {
  const source = fenceFormulas(children.replace(/\r\n?/g, "\n"));
  return (
    <div className="markdown">
      {streaming ? (
        <FileLinks value={undefined}>
          <Streaming source={source} />
        </FileLinks>
      ) : (
        <Block source={source} />
      )}
    </div>
  );
}
