import { FolderOpen, Languages, Play, Target } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SessionSummary, SettingsView } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { useAction } from "../app/calls.ts";
import { prefer } from "../app/preferences.ts";
import { chooseFolder } from "../folders/choose-folder.ts";
import { openDemoGoal } from "../goals/actions.ts";
import { text as goalText } from "../goals/strings.ts";
import { language } from "../i18n/language.ts";
import { Button } from "../kit/Button.tsx";
import { Problem } from "../kit/Problem.tsx";
import { putSession } from "../query/events.ts";
import { getList, useEngineQuery } from "../query/hooks.ts";
import { ModelForm } from "../settings/models/ModelForm.tsx";
import { WithSettings } from "../settings/WithSettings.tsx";
import { useStore } from "../store.ts";
import { FirstTask } from "./FirstTask.tsx";
import { Step } from "./Step.tsx";
import { text } from "./strings.ts";
import "./first-run.css";

function chosenProfile(view: SettingsView | undefined): SettingsView["profiles"][number] | undefined {
  return view?.profiles.find(({ name }) => name === view.profile);
}

/** Fills the window from when there is no workspace until `onDone`, which takes the session to show. */
export function FirstRun({ onDone }: { onDone(session?: string): void }): ReactNode {
  const [workspace, setWorkspace] = useState(() => getList("workspace/list").find(({ demo }) => !demo));
  const [changingModel, setChangingModel] = useState(false);
  const { data: view, failure } = useEngineQuery("settings/get", {});
  const unreadable = failure !== undefined;
  const saved = chosenProfile(view);
  const model = changingModel ? undefined : (view?.environment ?? saved)?.model;

  const closeModelForm = (): void => setChangingModel(false);

  async function pickFolder(): Promise<void> {
    setWorkspace((await chooseFolder()) ?? workspace);
  }

  function enter(session: SessionSummary): void {
    putSession(session);
    onDone(session.id);
  }

  return (
    <main className="first-run">
      <Welcome onStarted={enter} onGoal={() => onDone()} />
      <ol className="surface first-run-steps">
        <Step number={1} title={text.folder} open={!workspace} answer={workspace?.path} onChange={pickFolder}>
          <p>{text.folderWhy}</p>
          <Button size="large" variant="primary" icon={FolderOpen} onClick={pickFolder}>
            {text.pickFolder}
          </Button>
        </Step>
        <Step
          number={2}
          title={text.model}
          open={unreadable || changingModel || (workspace !== undefined && !model)}
          answer={model}
          onChange={view?.environment ? undefined : () => setChangingModel(true)}
        >
          <WithSettings>
            {(current) => (
              <ModelForm
                view={current}
                saved={saved}
                onSaved={closeModelForm}
                onCancel={changingModel ? closeModelForm : () => onDone()}
                cancelLabel={changingModel ? undefined : text.later}
              />
            )}
          </WithSettings>
        </Step>
        <Step number={3} title={text.task} open={Boolean(workspace && model)}>
          {workspace && <FirstTask workspace={workspace.path} onStarted={enter} onSkip={() => onDone()} />}
        </Step>
      </ol>
    </main>
  );
}

function Welcome({ onStarted, onGoal }: { onStarted(session: SessionSummary): void; onGoal(): void }): ReactNode {
  const current = useStore(language);
  const other = current === "en" ? "zh" : "en";
  const { busy, failure, run } = useAction();
  return (
    <section className="first-run-welcome">
      <img src="./icon.svg" alt="" width={40} height={40} />
      <h1>{text.title}</h1>
      <p>{text.promise}</p>
      <div className="first-run-demo">
        <Button
          size="large"
          icon={Play}
          disabled={busy}
          aria-describedby="demo-is-scripted"
          onClick={() => run(() => api["demo/start"]({ language: current }).then(onStarted))}
        >
          {text.demo}
        </Button>
        <Button
          size="large"
          icon={Target}
          disabled={busy}
          aria-describedby="demo-is-scripted"
          onClick={() => run(() => openDemoGoal().then(onGoal))}
        >
          {goalText.demo}
        </Button>
        <p id="demo-is-scripted" className="meta">
          {text.demoWhy}
        </p>
        {failure && <Problem failure={failure} />}
      </div>
      <Button
        variant="quiet"
        icon={Languages}
        className="first-run-language"
        lang={other}
        onClick={() => prefer({ language: other })}
      >
        {other === "zh" ? "中文" : "English"}
      </Button>
    </section>
  );
}
