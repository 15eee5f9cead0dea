import { CSPProvider } from "@base-ui/react/csp-provider";
import { createRoot } from "react-dom/client";
import { api } from "./api.ts";
import { App } from "./app/App.tsx";
import { listenForCommands } from "./app/commands.ts";
import { followDirectory } from "./app/directory.ts";
import { preferences } from "./app/preferences.ts";
import { attempt } from "./app/toasts.ts";
import { restoreDrafts } from "./composer/drafts.ts";
import { followGoals } from "./goals/directory.ts";
import { followAttention } from "./session/attention.ts";

async function start(container: HTMLElement): Promise<void> {
  await Promise.all([
    attempt(api["preferences/get"]({}).then(preferences.set)),
    followDirectory(),
    followGoals(),
    restoreDrafts(),
  ]);
  followAttention();
  listenForCommands();
  createRoot(container).render(
    <CSPProvider disableStyleElements>
      <App />
    </CSPProvider>,
  );
}

const root = document.getElementById("root");
if (root) void start(root);
