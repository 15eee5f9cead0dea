import type { Capabilities } from "../../capabilities/index.ts";
import {
  disable,
  doctor,
  enable,
  extensionView,
  install,
  listExtensions,
  rollBack,
  uninstall,
} from "../../capabilities/index.ts";
import { COMPUTER } from "../../protocol/index.ts";
import type { Handlers } from "../handlers.ts";
import { createOrder } from "../order.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { typedPath } from "../workspaces.ts";

export function extensionHandlers(
  { home, bus }: Pick<Sessions, "home" | "bus">,
  capabilities: Capabilities,
): Handlers<"extension/"> {
  const inOrder = createOrder();

  function change<Result>(make: () => Promise<Result>): Promise<Result> {
    return inOrder(home, make).finally(() => bus.publish({ type: "extensions" }));
  }

  /** First, so that the executor's end does not look like a fault and open a gate. */
  async function revokeDrafts(extension: string): Promise<void> {
    if (extension === COMPUTER) await Promise.all(capabilities.drafts.all().map((draft) => draft.revoke()));
  }

  return {
    "extension/list": async () => (await listExtensions(home)).map(extensionView),
    "extension/install": ({ source }) =>
      change(() => install(capabilities, source === COMPUTER ? source : typedPath(source))).then(extensionView),
    "extension/enable": ({ extension }) => change(() => enable(capabilities, extension)).then(extensionView),
    "extension/doctor": ({ extension }) => change(() => doctor(capabilities, extension)).then(extensionView),
    "extension/rollback": ({ extension, revision }) =>
      change(() => rollBack(capabilities, extension, revision)).then(extensionView),
    async "extension/disable"({ extension }) {
      await revokeDrafts(extension);
      return extensionView(await change(() => disable(capabilities, extension)));
    },
    async "extension/uninstall"({ extension }) {
      await revokeDrafts(extension);
      await change(() => uninstall(capabilities, extension));
    },
  };
}
