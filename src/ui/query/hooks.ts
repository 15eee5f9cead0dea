import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import type { InputOf, MethodName, OutputOf } from "../../protocol/index.ts";
import { type FailureReport, reportOf } from "../../protocol/index.ts";
import { queryClient, queryFor } from "./cache.ts";

export type QueryResult<Name extends MethodName, Data = OutputOf<Name>> = {
  /** The input that was answered. It lags behind the one asked for until that answer comes. */
  input?: InputOf<Name>;
  /** It stays when a later call with the same input fails. */
  data?: Data;
  failure?: FailureReport;
};

type Options<Name extends MethodName, Data> = {
  /** If false, no call is made, but a cached answer is still given. */
  enabled?: boolean;
  /** For what changes without an event: how long after this answer to call again, or false for never. */
  pollMs?(data: OutputOf<Name> | undefined): number | false;
  /** The component then renders again only when this changes. It must not make a new object. */
  select?(data: OutputOf<Name>): Data;
};

/**
 * A method's answer, kept current by the table in `events.ts`. Without input there is no call and no answer. When the
 * input changes, the last result stays until the next one comes, so that nothing flickers.
 */
export function useEngineQuery<Name extends MethodName, Data = OutputOf<Name>>(
  name: Name,
  input: InputOf<Name> | undefined,
  { enabled = true, select, pollMs }: Options<Name, Data> = {},
): QueryResult<Name, Data> {
  const { data, error, isPending } = useQuery<OutputOf<Name>, Error, Data>(
    {
      ...queryFor(name, input),
      enabled: enabled && input !== undefined,
      select,
      ...(pollMs && { refetchInterval: ({ state }) => pollMs(state.data) }),
    },
    queryClient,
  );
  const result = useRef<QueryResult<Name, Data>>({});
  if (input === undefined) result.current = {};
  else if (!isPending) result.current = { input, data, failure: error ? reportOf(error) : undefined };
  return result.current;
}

/** These are loaded before the first paint, so no screen waits for them. */
export const LISTS = ["workspace/list", "session/list", "need/list", "goal/list", "attach/list"] as const;

type ListName = (typeof LISTS)[number];

/** A list that failed to load is empty. */
const EMPTY: never[] = [];

export function useList<Name extends ListName, Part = OutputOf<Name>>(
  name: Name,
  select = (list: OutputOf<Name>) => list as Part,
): Part {
  const { data } = useEngineQuery(name, {} as InputOf<Name>, { select });
  return data === undefined ? select(getList(name)) : data;
}

/** For code outside of rendering. */
export function getList<Name extends ListName>(name: Name): OutputOf<Name> {
  return (queryClient.getQueryData([name, {}]) ?? EMPTY) as OutputOf<Name>;
}
