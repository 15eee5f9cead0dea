import { EventEmitter, once } from "node:events";
import type { AttachmentView, HostCapabilities, Usage } from "../../../protocol/index.ts";
import { causeOf, Failure, type Text, t, UNANSWERED } from "../../../protocol/index.ts";
import type { Person } from "../../loop/gate.ts";
import type { SendOptions, Session } from "../../session.ts";
import { type Delivery, EXPIRY_MS, followDeliveries } from "./deliveries.ts";
import type { Link, Port } from "./link.ts";
import { createRecorder } from "./recorder.ts";

export type HostState = Pick<AttachmentView, "lifecycle" | "policy" | "held"> & { problem?: Text };

/**
 * The backend of a session whose turns another program runs. Input goes through the session's inbox as ever, and what
 * the program says and does is recorded in its ledgers.
 */
export type Host = Port & {
  capabilities: HostCapabilities;
  state(): HostState;
  update(change: Partial<HostState>): void;
  /** The options with which input may be sent to the session. Throws if the host cannot take it. */
  admit(options: SendOptions): SendOptions;
  /** Connects unless it is connected, and lets held input go on. */
  resume(): Promise<void>;
  /** Ends the host's turn, and holds the waiting input. */
  interrupt(): Promise<void>;
  pump(): void;
  /** Dead-letters every unanswered input, so that none runs later. */
  dropUnanswered(): Promise<void>;
  /** Waits for an input to come or to change. False if the signal, or `close`, comes first. */
  nextChange(signal: AbortSignal): Promise<boolean>;
  close(): void;
};

export type HostOptions = {
  /** Stands where a model's name would. */
  name: string;
  capabilities: HostCapabilities;
  person: Person;
  /** Absent for a host that calls Longhaul by itself. */
  connect?(port: Port): Promise<Link>;
  onUsage(usage: Usage): void;
  onState(): void;
  onDelivery(delivery: Delivery): void;
};

const RETRY_MS = 15_000;

export function openHost(session: Session, options: HostOptions): Host {
  const { capabilities } = options;
  const deliveries = followDeliveries(session, onDelivery);
  const recorder = createRecorder(session.ledgers.thread, options.name);
  const changes = new EventEmitter().setMaxListeners(0);
  const closing = new AbortController();
  const state: HostState = { lifecycle: "connecting", held: false };
  let link: Link | undefined;
  let connecting: Promise<void> | undefined;
  let retry: NodeJS.Timeout | undefined;

  function update(change: Partial<HostState>): void {
    Object.assign(state, change);
    if (!closing.signal.aborted) options.onState();
  }

  function onDelivery(delivery: Delivery): void {
    options.onDelivery(delivery);
    update({});
    if (delivery.state === "queued") link?.pump();
    changes.emit("change");
  }

  function hangUp(why?: Text): void {
    clearTimeout(retry);
    link?.close();
    link = undefined;
    if (closing.signal.aborted) return;
    try {
      recorder.suspend(why);
      if (why) for (const { id } of deliveries.inState("running")) deliveries.change(id, { state: "lost" });
    } catch {
      // The disk is full. The next connection reads from the host's history what became of them.
    }
  }

  function lose(problem: Text): void {
    hangUp(problem);
    if (closing.signal.aborted) return;
    update({ lifecycle: "stale", problem });
    retry = setTimeout(() => connect().catch(() => undefined), RETRY_MS).unref();
  }

  function insistOn(capability: "live_steering" | "interrupt", action: Text): void {
    if (!capabilities[capability]) throw new Failure("refused", t("attached.queue_only", { action }));
    if (!link) throw new Failure("unavailable", t("attached.not_connected", { action }));
  }

  function admit(input: SendOptions): SendOptions {
    if (input.images?.length) throw new Failure("refused", t("attached.no_images"));
    if (input.delivery !== "queue") insistOn("live_steering", t("attached.steer"));
    deliveries.refuseIfFull();
    state.held = false;
    return { ...input, expires_at: input.expires_at ?? Date.now() + EXPIRY_MS };
  }

  const port: Port = {
    ...{ deliveries, recorder, lose },
    person: options.person,
    used(usage) {
      recorder.count(usage);
      options.onUsage(usage);
    },
    isHeld: () => state.held,
    report: (change) => update({ ...change, problem: undefined }),
    steer: (text) => void session.send(text, admit({ delivery: "steer" })),
  };

  async function dial(): Promise<void> {
    if (link || !options.connect) return;
    try {
      link = await options.connect(port);
    } catch (error) {
      lose(causeOf(error));
      throw error;
    }
    // It may have been closed, or lost again, while it was connecting.
    if (closing.signal.aborted || state.problem) lose(state.problem ?? "");
    link?.pump();
  }

  function connect(): Promise<void> {
    connecting ??= dial().finally(() => {
      connecting = undefined;
    });
    return connecting;
  }

  return {
    ...port,
    ...{ capabilities, update, admit },
    state: () => state,
    pump: () => link?.pump(),
    async interrupt() {
      insistOn("interrupt", t("attached.interrupt"));
      update({ held: true });
      await link?.interrupt?.();
    },
    async dropUnanswered() {
      for (const { id } of deliveries.inState(...UNANSWERED)) deliveries.change(id, { state: "dead_letter" });
      await link?.takeBack?.();
    },
    async resume() {
      update({ held: false });
      // A try that began before the host came back says nothing about it now.
      await connecting?.catch(() => undefined);
      await connect();
      link?.pump();
    },
    nextChange: (signal) =>
      once(changes, "change", { signal: AbortSignal.any([signal, closing.signal]) }).then(
        () => !closing.signal.aborted,
        () => false,
      ),
    close() {
      hangUp();
      closing.abort();
      deliveries.close();
    },
  };
}
