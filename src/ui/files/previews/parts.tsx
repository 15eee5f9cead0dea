import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { IconButton } from "../../kit/Button.tsx";
import { Empty } from "../../kit/Empty.tsx";
import { pressed } from "../../kit/keys.ts";
import { text } from "../strings.ts";
import "./previews.css";

type ScrollerProps = ComponentProps<"div"> & { showing?: string | number };

/** What scrolls in a preview, by the keyboard too. It starts at the top whenever `showing` changes. */
export function Scroller({ showing, className = "", ...rest }: ScrollerProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void box.current?.scrollTo({ top: 0 }), [showing]);

  // It borrows the focus from the preview around it, and gives it back when it goes.
  useLayoutEffect(() => {
    const own = box.current;
    const around = own?.parentElement;
    if (document.activeElement === around) own?.focus();
    return () => {
      if (around?.contains(document.activeElement)) around.focus();
    };
  }, []);

  // biome-ignore lint/a11y/noNoninteractiveTabindex: only what has the focus scrolls by keys
  return <div ref={box} tabIndex={0} className={`preview-scroller ${className}`} {...rest} />;
}

export function Footer({ children }: { children: ReactNode }): ReactNode {
  return <footer className="preview-footer meta">{children}</footer>;
}

export function NoPreview({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="preview-none" role="alert">
      <Empty title={text.noPreview}>{children}</Empty>
    </div>
  );
}

type PagerProps = {
  label: string;
  at: number;
  previous?: number;
  next?: number;
  children?: ReactNode;
  onGo(to: number): void;
};

/** Back, a number that can be typed, and on. A button with nowhere to go keeps the focus. */
export function Pager({ label, at, previous, next, children, onGo }: PagerProps): ReactNode {
  const [typed, setTyped] = useState<string>();

  function go(): void {
    if (Number(typed) >= 1) onGo(Number(typed));
    setTyped(undefined);
  }

  return (
    <div className="preview-pager">
      <IconButton
        icon={ChevronLeft}
        label={text.previous}
        aria-disabled={!previous}
        onClick={() => previous && onGo(previous)}
      />
      <label>
        {label}
        <input
          className="input"
          inputMode="numeric"
          maxLength={7}
          value={typed ?? at}
          onChange={({ target }) => setTyped(target.value.replace(/\D/g, ""))}
          onFocus={({ target }) => target.select()}
          onBlur={go}
          onKeyDown={(event) => pressed(event, "Enter") && go()}
        />
      </label>
      {children}
      <IconButton icon={ChevronRight} label={text.next} aria-disabled={!next} onClick={() => next && onGo(next)} />
    </div>
  );
}

/** Stands empty at `height` until it is scrolled near, so that a long file costs only what is read of it. */
export function WhenNear({ height, now, children }: { height: number; now: boolean; children: ReactNode }): ReactNode {
  const gap = useRef<HTMLDivElement>(null);
  const [isNear, setIsNear] = useState(now);
  useEffect(() => {
    if (!gap.current) return;
    const options = { root: gap.current.closest(".preview-scroller"), rootMargin: "1000px" };
    const observer = new IntersectionObserver(
      (seen) => seen.some((each) => each.isIntersecting) && setIsNear(true),
      options,
    );
    observer.observe(gap.current);
    return () => observer.disconnect();
  }, []);
  return isNear || now ? children : <div ref={gap} style={{ height }} />;
}

export function chunksOf<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** What an address in a file means: a path from that file's folder. Undefined for anything remote. */
export function besideFile(file: string, path: string): string | undefined {
  if (/^(\w[\w+.-]+:|[\\/]{2}|#|$)/.test(path)) return undefined;
  return /^(\/|\w:)/.test(path) ? path : file.replace(/[^\\/]*$/, "") + path;
}
