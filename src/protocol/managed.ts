/** The programs that Longhaul installs and runs in place of its built-in runtime. */
export const MANAGED_KINDS = ["pi", "dsh"] as const;
export type ManagedKind = (typeof MANAGED_KINDS)[number];

/** How many of its packages an installation has fetched. */
export type InstallProgress = { runtime: ManagedKind; fetched: number; total: number };
