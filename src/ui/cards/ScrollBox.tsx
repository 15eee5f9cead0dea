import { type ReactNode, useEffect, useRef, useState } from "react";
import { text } from "./strings.ts";

type ScrollBoxProps = { className: string; label?: string; children: ReactNode };

/** Some systems hide scroll bars, so the box says in words when there is more below. */
export function ScrollBox({ className, label, children }: ScrollBoxProps): ReactNode {
  const box = useRef<HTMLElement>(null);
  const [moreBelow, setMoreBelow] = useState(false);

  function measure(): void {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = box.current ?? {};
    setMoreBelow(scrollHeight - scrollTop - clientHeight > 8);
  }

  useEffect(() => {
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div className={`card-scroll ${className}`}>
      <section ref={box} aria-label={label} onScroll={measure}>
        {children}
      </section>
      {moreBelow && <p className="meta tone-needs-you">{text.moreBelow}</p>}
    </div>
  );
}
