import { type ReactNode, useState } from "react";
import type { ShellKind } from "../../protocol/config.ts";
import type { SettingsView } from "../../protocol/methods/settings.ts";
import { api } from "../api.ts";
import { settings } from "../app/directory.ts";
import { defineStrings } from "../i18n/language.ts";
import { Field, Input } from "../kit/Field.tsx";
import { Select } from "../kit/Select.tsx";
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
});

export function SystemPage(): ReactNode {
  return <WithSettings>{(view) => <SystemForm view={view} />}</WithSettings>;
}

function SystemForm({ view }: { view: SettingsView }): ReactNode {
  const [chosenShell, setShell] = useState<ShellKind | "automatic">(view.shell ?? "automatic");
  const [encoding, setEncoding] = useState(view.legacyEncoding ?? "");
  const shell = chosenShell === "automatic" ? null : chosenShell;
  const legacyEncoding = encoding.trim() || null;
  const changed = shell !== (view.shell ?? null) || legacyEncoding !== (view.legacyEncoding ?? null);

  return (
    <SaveForm changed={changed} onSave={() => api["settings/update"]({ shell, legacyEncoding }).then(settings.set)}>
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
      </div>
    </SaveForm>
  );
}
