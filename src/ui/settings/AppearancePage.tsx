import type { ReactNode } from "react";
import { prefer, preferences } from "../app/preferences.ts";
import { defineStrings } from "../i18n/language.ts";
import { Field } from "../kit/Field.tsx";
import { Select } from "../kit/Select.tsx";
import { useStore } from "../store.ts";

const text = defineStrings({
  language: { en: "Language", zh: "语言" },
  languageHint: {
    en: "Of the window. Write to the model in any language.",
    zh: "只影响界面。和模型对话可以用任何语言。",
  },
  theme: { en: "Theme", zh: "主题" },
  themeHint: { en: "Light, dark, or whichever the system uses.", zh: "浅色、深色，或与系统保持一致。" },
  system: { en: "Follow the system", zh: "跟随系统" },
  light: { en: "Light", zh: "浅色" },
  dark: { en: "Dark", zh: "深色" },
});

const THEMES = ["system", "light", "dark"] as const;

export function AppearancePage(): ReactNode {
  const chosen = useStore(preferences);
  return (
    <div className="settings-rows">
      <Field label={text.language} hint={text.languageHint}>
        <Select
          value={chosen.language}
          options={[
            { value: "system", label: text.system },
            { value: "en", label: "English" },
            { value: "zh", label: "中文" },
          ]}
          onChange={(language) => prefer({ language })}
        />
      </Field>
      <Field label={text.theme} hint={text.themeHint}>
        <Select
          value={chosen.theme}
          options={THEMES.map((value) => ({ value, label: text[value] }))}
          onChange={(theme) => prefer({ theme })}
        />
      </Field>
    </div>
  );
}
