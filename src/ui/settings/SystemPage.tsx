import { type ReactNode, useState } from "react";
import type { LedgerPlace, SettingsView, ShellKind } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { defineStrings } from "../i18n/language.ts";
import { Field, Input } from "../kit/Field.tsx";
import { Select } from "../kit/Select.tsx";
import { putSettings } from "../query/events.ts";
import { SaveForm } from "./SaveForm.tsx";
import { WithSettings } from "./WithSettings.tsx";

const text = defineStrings({
  automatic: { en: "Automatic", zh: "自动" },
  shell: { en: "Shell", zh: "Shell" },
  shellHint: {
    en: "Runs the model's commands. Automatic is PowerShell on Windows, and bash elsewhere.",
    zh: "用来运行模型的命令。自动：Windows 上用 PowerShell，其他系统用 bash。",
  },
  encoding: { en: "Legacy encoding", zh: "旧式编码" },
  encodingHint: {
    en: "For files that are not Unicode: gb18030, shift_jis, windows-1252. Automatic is the system code page on Windows, and a guess elsewhere.",
    zh: "用于非 Unicode 文件，如 gb18030、big5、shift_jis。自动：Windows 上用系统代码页，其他系统靠猜测。",
  },
  ledgers: { en: "Keep ledgers in", zh: "账本保存位置" },
  ledgersHint: {
    en: "Ledgers hold your conversations. In a workspace, they are in .agent, where archives and searches find them. Sessions move when you change this.",
    zh: "账本记录了你的对话。放在工作区时位于 .agent 中，会被打包和搜索到。更改后，已有会话会随之搬移。",
  },
  home: { en: "Longhaul's home", zh: "Longhaul 数据目录" },
  workspace: { en: "Each workspace", zh: "各自的工作区" },
});

export function SystemPage(): ReactNode {
  return <WithSettings>{(view) => <SystemForm view={view} />}</WithSettings>;
}

function SystemForm({ view }: { view: SettingsView }): ReactNode {
  const [chosenShell, setShell] = useState<ShellKind | "automatic">(view.shell ?? "automatic");
  const [encoding, setEncoding] = useState(view.legacyEncoding ?? "");
  const [place, setPlace] = useState(view.ledgers);
  const ledgers = place === "home" ? null : place;
  const shell = chosenShell === "automatic" ? null : chosenShell;
  const legacyEncoding = encoding.trim() || null;
  const changed =
    shell !== (view.shell ?? null) || legacyEncoding !== (view.legacyEncoding ?? null) || place !== view.ledgers;

  return (
    <SaveForm
      values={[shell, legacyEncoding, ledgers]}
      changed={changed}
      onSave={() => api["settings/update"]({ shell, legacyEncoding, ledgers }).then(putSettings)}
    >
      <div className="settings-rows">
        <Field label={text.shell} hint={text.shellHint}>
          <Select<typeof chosenShell>
            value={chosenShell}
            options={[
              { value: "automatic", label: text.automatic },
              { value: "bash", label: "bash" },
              { value: "powershell", label: "PowerShell" },
            ]}
            onChange={setShell}
          />
        </Field>
        <Field label={text.encoding} hint={text.encodingHint}>
          <Input placeholder={text.automatic} value={encoding} onChange={(event) => setEncoding(event.target.value)} />
        </Field>
        <Field label={text.ledgers} hint={text.ledgersHint}>
          <Select<LedgerPlace>
            value={place}
            options={[
              { value: "home", label: text.home },
              { value: "workspace", label: text.workspace },
            ]}
            onChange={setPlace}
          />
        </Field>
      </div>
    </SaveForm>
  );
}
