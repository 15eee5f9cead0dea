import type { InstallProgress } from "../protocol/index.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";

export type Installer = { handlers: Handlers<"runtime/install">; close(): Promise<void> };

/** Installs Pi and dsh for the window. Quitting gives up an installation, which then changes nothing. */
export function createInstaller({ home, bus }: Pick<Sessions, "home" | "bus">): Installer {
  const quitting = new AbortController();
  const started: Promise<void>[] = [];
  const onProgress = (progress: InstallProgress): void => bus.publish({ type: "install_progress", ...progress });
  return {
    handlers: {
      async "runtime/install"({ runtime }) {
        const { installRuntime } = await import("../session/index.ts");
        const installing = installRuntime(home, runtime, { onProgress, signal: quitting.signal });
        started.push(installing);
        await installing;
      },
    },
    async close() {
      quitting.abort();
      await Promise.allSettled(started);
    },
  };
}
