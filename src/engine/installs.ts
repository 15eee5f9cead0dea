import type { InstallProgress } from "../protocol/index.ts";
import { realWorkspace } from "../session/index.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";

export type Installer = {
  handlers: Handlers<"runtime/install" | "runtime/add_ons" | "runtime/trust">;
  close(): Promise<void>;
};

/** Sets Pi and dsh up for the window. Quitting gives up an installation, which then changes nothing. */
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
      async "runtime/add_ons"({ runtime, workspace }) {
        const { listAddOns } = await import("../session/index.ts");
        return listAddOns(runtime, { home, workspace: workspace && realWorkspace(workspace) });
      },
      async "runtime/trust"({ runtime, workspace, path, digest }) {
        const { setAddOnTrust } = await import("../session/index.ts");
        await setAddOnTrust(runtime, { home, workspace: workspace && realWorkspace(workspace) }, path, digest);
      },
    },
    async close() {
      quitting.abort();
      await Promise.allSettled(started);
    },
  };
}
