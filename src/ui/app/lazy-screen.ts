import { type ComponentType, createElement, useEffect, useState } from "react";
import { Failure } from "../../protocol/index.ts";
import { text } from "./strings.ts";

const preloads: (() => Promise<unknown>)[] = [];

/** Renders nothing until its code has loaded. Not React's `lazy`, which delays whatever has suspended by 300 ms. */
export function lazyScreen<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined;
  let loading: Promise<ComponentType<Props>> | undefined;
  async function preload(): Promise<ComponentType<Props>> {
    // No retry: the browser caches a failed script, and Vite would not load a failed style sheet again.
    loading ??= load();
    loaded = await loading;
    return loaded;
  }
  preloads.push(preload);

  return function Screen(props) {
    const [{ component, error }, setState] = useState<{ component?: ComponentType<Props>; error?: unknown }>({
      component: loaded,
    });
    useEffect(() => {
      if (!component)
        preload().then(
          (component) => setState({ component }),
          (error: unknown) => setState({ error }),
        );
    }, [component]);
    if (error) throw new Failure("unavailable", text.notLoaded, { cause: error });
    return component ? createElement(component, props) : null;
  };
}

/** Failures are ignored here. A screen that failed to load reports that when it is opened. */
export async function preloadScreens(): Promise<void> {
  await Promise.allSettled(preloads.map((preload) => preload()));
}
