import { Tooltip } from "@base-ui/react/tooltip";
import { type ReactNode, useState } from "react";
import { language } from "../i18n/language.ts";
import { Boundary } from "../kit/Boundary.tsx";
import { getList, useEngineQuery, useList } from "../query/hooks.ts";
import { offeredIn } from "../settings/models/choice.ts";
import { useStore } from "../store.ts";
import { useCommand } from "./commands.ts";
import { Frame } from "./Frame.tsx";
import { dialog, showSession } from "./navigation.ts";
import { Overlays } from "./Overlays.tsx";
import { FirstRun } from "./screens.ts";
import "./app.css";

export function App(): ReactNode {
  // Texts are looked up while rendering, so a change of language remounts the frame, memoised rows included.
  const currentLanguage = useStore(language);
  const noWorkspace = useList("workspace/list", (all) => all.length === 0);
  // A reload can fall between choosing the folder and choosing the model.
  const { data: hasModel } = useEngineQuery("settings/get", {}, { select: (view) => offeredIn(view).length > 0 });
  const isUnused = hasModel === false && getList("session/list").length + getList("goal/list").length === 0;
  const [firstRun, setFirstRun] = useState(noWorkspace || isUnused);
  if (noWorkspace && !firstRun) setFirstRun(true);
  useCommand("settings", () => dialog.set("settings"));

  function finishFirstRun(session?: string): void {
    setFirstRun(false);
    if (session) showSession(session);
  }

  return (
    <Tooltip.Provider delay={500}>
      <Boundary>{firstRun ? <FirstRun onDone={finishFirstRun} /> : <Frame key={currentLanguage} />}</Boundary>
      <Overlays />
    </Tooltip.Provider>
  );
}
