import { useQuery } from "@tanstack/react-query";
import type { InputOf, OutputOf } from "../../protocol/index.ts";
import { type FailureReport, reportOf } from "../../protocol/index.ts";
import { queryClient, queryFor } from "../query/cache.ts";

const POLL_MS = 1000;

/** Any program can change a file, and no event tells of that, so what is on show is asked for again each second. */
export function useLive<Name extends "files/list" | "files/info">(
  name: Name,
  input: InputOf<Name>,
): { data?: OutputOf<Name>; failure?: FailureReport } {
  const options = { ...queryFor(name, input), refetchInterval: POLL_MS, structuralSharing: true };
  const { data, error } = useQuery(options, queryClient);
  return error ? { failure: reportOf(error) } : { data };
}
