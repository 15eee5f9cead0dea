import { sessionFolder } from "../../src/session/ledger/sessions.ts";
import { type BrowserScene, openWindow } from "../support/browser.ts";

type AfterTurn = BrowserScene & { prompt?: string; meddle?(folder: string): void };

/** The window on a session whose first turn is over. `meddle` gets the session's folder before the page loads. */
export async function openAfterTurn({ prompt = "Summarise the notes", meddle, ...scene }: AfterTurn) {
  let session = "";
  let folder = "";
  const window = await openWindow({
    ...scene,
    async prepare({ api, turn, workspace, home }) {
      const { id, name } = await api["session/create"]({ workspace });
      [session, folder] = [id, sessionFolder({ workspace, home }, name)];
      await turn(session, prompt);
      await api["preferences/set"]({ session });
      meddle?.(folder);
    },
  });
  await window.page.getByRole("main").waitFor();
  return { ...window, session, folder };
}
