import type { CheckedInputOf, MethodName, OutputOf } from "../protocol/index.ts";

/** One window or command that is connected to the engine. */
export type Client = {
  /** The session that its person is looking at. */
  viewing: string | null;
  /** Aborts when it disconnects, which ends the calls that wait on its behalf. */
  gone: AbortSignal;
  /** Only the desktop window has one. */
  pickFolder?(): Promise<string | null>;
};

/** The implementations of the methods whose names begin with `Prefix`. */
export type Handlers<Prefix extends string = ""> = {
  [Name in Extract<MethodName, `${Prefix}${string}`>]: (
    input: CheckedInputOf<Name>,
    client: Client,
  ) => OutputOf<Name> | Promise<OutputOf<Name>>;
};
