import manifest from "../../package.json" with { type: "json" };
import { type Preferences, preferencesSchema } from "../protocol/index.ts";
import { makeDemoFolder } from "./demo/project.ts";
import { WORDS } from "./demo/words.ts";
import type { Drafts } from "./drafts.ts";
import type { Handlers } from "./handlers.ts";
import type { Sessions } from "./sessions/sessions.ts";
import { SLOTS } from "./sessions/slots.ts";
import { openStored } from "./stored.ts";

type Parts = Pick<Sessions, "home" | "bus" | "workspaces" | "catalog" | "writers" | "turns"> & { drafts: Drafts };

export async function appHandlers(parts: Parts): Promise<Handlers<"app/" | "preferences/" | "draft/" | "demo/">> {
  const { home, bus, workspaces, catalog, writers, turns, drafts } = parts;
  const preferences = await openStored(home, "preferences", preferencesSchema);

  function prefer({ language, locale, theme, session, layout }: Partial<Preferences>): Preferences {
    const before = preferences.get();
    preferences.set({
      language: language ?? before.language,
      locale: locale ?? before.locale,
      theme: theme ?? before.theme,
      session: session === undefined ? before.session : session,
      layout: { ...before.layout, ...layout },
    });
    bus.publish({ type: "preferences", preferences: preferences.get() });
    return preferences.get();
  }

  return {
    "app/info": (_, client) => ({
      version: manifest.version,
      platform: process.platform,
      desktop: client.pickFolder !== undefined,
      home,
      slots: SLOTS,
    }),
    "preferences/get": preferences.get,
    "preferences/set": prefer,
    "draft/list": drafts.all,
    "draft/set"({ key, text }) {
      drafts.save(key, text);
      bus.publish({ type: "draft", key, text: drafts.all()[key] ?? "" });
    },
    async "demo/start"({ language }) {
      const { id } = await catalog.create(workspaces.add(makeDemoFolder(), { demo: true }).path);
      await writers.use(id, async (session) => {
        session.rename(WORDS[language].title);
        session.send(WORDS[language].task);
        await turns.start(id);
      });
      prefer({ session: id });
      return catalog.summaryOf(id);
    },
  };
}
