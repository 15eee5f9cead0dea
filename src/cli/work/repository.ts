import type { RepositoryChange } from "../../protocol/index.ts";

/** What a turn did to one part of the repository. */
export function describeRepositoryChange({ part, name, from, to }: RepositoryChange): string {
  switch (part) {
    case "head":
      return `HEAD moved from ${from} to ${to}`;
    case "branch":
    case "tag":
      return `${part} ${name} ${!from ? "was created" : !to ? "was deleted" : `moved from ${from} to ${to}`}`;
    case "index":
      return "the index changed";
    case "stashes":
      return `the stashes changed, from ${from} to ${to}`;
    case "operation":
      return to ? `a ${to} was left open` : `a ${from} was ended`;
  }
}
