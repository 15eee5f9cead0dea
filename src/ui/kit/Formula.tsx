import { type ReactNode, useEffect, useMemo } from "react";
import { createStore, useStore } from "../store.ts";

const typesetter = createStore<typeof import("./typeset.ts") | undefined>(undefined);

/** Shows `children` until KaTeX has loaded, and if it cannot read the formula. */
export function Formula({ tex, display, children }: { tex: string; display: boolean; children: ReactNode }): ReactNode {
  const typeset = useStore(typesetter)?.typeset;
  const drawn = useMemo(() => typeset?.(tex, display), [typeset, tex, display]);
  useEffect(() => void import("./typeset.ts").then(typesetter.set, () => {}), []);
  return drawn ? <span className="formula" ref={(place) => place?.replaceChildren(drawn)} /> : children;
}
