import { Failure, t } from "../../protocol/index.ts";
import type { Host } from "../../session/index.ts";
import type { Catalog } from "./catalog.ts";

/** The backends of the sessions that another program runs. */
export type Hosts = {
  /** By session. */
  open: Map<string, Host>;
  /** Undefined for a session that Longhaul runs. Rejects for one whose host was detached. */
  of(id: string): Promise<Host | undefined>;
  isAttached(id: string): Promise<boolean>;
};

/** `openAll` opens the stored attachments, unless they are open. */
export function createHosts(catalog: Catalog, openAll: () => Promise<unknown>): Hosts {
  const open = new Map<string, Host>();
  const isHosted = (id: string): boolean => catalog.summaryOf(id).runtime === "attached";
  return {
    open,
    async of(id) {
      if (!isHosted(id)) return undefined;
      await openAll();
      if (!open.has(id)) throw new Failure("not_found", t("attached.detached"));
      return open.get(id);
    },
    async isAttached(id) {
      if (isHosted(id)) await openAll();
      return open.has(id);
    },
  };
}
