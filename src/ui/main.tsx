import { CSPProvider } from "@base-ui/react/csp-provider";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { listenForCommands } from "./app/commands.ts";
import { preloadScreens } from "./app/lazy-screen.ts";
import { loadPreferences } from "./app/preferences.ts";
import { restoreDrafts } from "./composer/drafts.ts";
import { startQueries } from "./query/events.ts";
import { followAttention } from "./session/attention.ts";

/** By then the first session is on the screen. */
const PRELOAD_AFTER_MS = 500;

async function start(container: HTMLElement): Promise<void> {
  await Promise.all([startQueries(), loadPreferences(), restoreDrafts()]);
  followAttention();
  listenForCommands();
  createRoot(container).render(
    <CSPProvider disableStyleElements>
      <App />
    </CSPProvider>,
  );
  setTimeout(preloadScreens, PRELOAD_AFTER_MS);
}

const root = document.getElementById("root");
if (root) void start(root);
