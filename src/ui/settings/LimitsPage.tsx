import { type ReactNode, useState } from "react";
import type { Limits, SettingsView } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { formatCount } from "../i18n/format.ts";
import { defineStrings } from "../i18n/language.ts";
import { Field, Input } from "../kit/Field.tsx";
import { putSettings } from "../query/events.ts";
import { parseCount } from "./numbers.ts";
import { SaveForm } from "./SaveForm.tsx";
import { text } from "./strings.ts";
import { WithSettings } from "./WithSettings.tsx";

type LimitName = keyof Limits;

const labels = defineStrings<Record<LimitName, { en: string; zh: string }>>({
  maxSteps: { en: "Steps in a turn", zh: "每轮步数" },
  contextCharLimit: { en: "Context budget", zh: "上下文预算" },
  maxToolOutputChars: { en: "Length of a tool result", zh: "工具结果长度" },
  maxReadChars: { en: "Length of a file read", zh: "文件读取长度" },
  maxSearchResults: { en: "Search results", zh: "搜索结果数" },
  bashTimeoutMs: { en: "Time for a command", zh: "命令时限" },
});

const bounds = defineStrings<Record<LimitName, { en: string; zh: string }>>({
  maxSteps: {
    en: "Batches of tool calls in one turn, before it stops and asks you.",
    zh: "一轮最多执行多少批工具，到了就停下来问你。",
  },
  contextCharLimit: {
    en: "Characters of history in one request. Past it, older work is left out.",
    zh: "一次请求里历史的字符预算，超出后省略较早的内容。",
  },
  maxToolOutputChars: {
    en: "Characters of one tool result that the model sees.",
    zh: "单个工具结果里，模型能看到的字符数。",
  },
  maxReadChars: { en: "Characters in one read of a file.", zh: "单次读取文件的字符数。" },
  maxSearchResults: { en: "Results of one search.", zh: "单次搜索返回的条数。" },
  bashTimeoutMs: {
    en: "Milliseconds that a command may run, unless it asks for longer.",
    zh: "单条命令可以运行的毫秒数，除非它申请了更长时间。",
  },
});

const own = defineStrings({
  automatic: { en: "Automatic", zh: "自动" },
  byWindow: { en: "Empty, it follows the model's window.", zh: "留空则随模型的上下文窗口而定。" },
  byDefault: {
    en: (count: number) => `Default\u00a0${formatCount(count)}.`,
    zh: (count: number) => `默认 ${formatCount(count)}。`,
  },
});

const NAMES = Object.keys(bounds) as LimitName[];

const shown = (count: number | undefined): string => (count === undefined ? "" : formatCount(count));

export function LimitsPage(): ReactNode {
  return <WithSettings>{(view) => <LimitsForm view={view} />}</WithSettings>;
}

function LimitsForm({ view: { limits, defaults } }: { view: SettingsView }): ReactNode {
  const [typed, setTyped] = useState<Partial<Record<LimitName, string>>>({});
  const textOf = (name: LimitName): string => typed[name] ?? shown(limits[name]);
  const isEmpty = (name: LimitName): boolean => textOf(name).trim() === "";
  const wanted = (name: LimitName): number | undefined => (isEmpty(name) ? defaults[name] : parseCount(textOf(name)));
  const isValid = (name: LimitName): boolean => isEmpty(name) || wanted(name) !== undefined;
  const changed = NAMES.filter((name) => wanted(name) !== limits[name] || !isValid(name));

  async function save(): Promise<void> {
    putSettings(await api["settings/update"](Object.fromEntries(changed.map((name) => [name, wanted(name) ?? null]))));
    setTyped({});
  }

  return (
    <SaveForm values={typed} changed={changed.length > 0} valid={NAMES.every(isValid)} onSave={save}>
      <div className="settings-rows settings-limits">
        {NAMES.map((name) => (
          <Field
            key={name}
            label={labels[name]}
            hint={
              <>
                {bounds[name]} {defaults[name] === undefined ? own.byWindow : own.byDefault(defaults[name])}{" "}
                {/* Errors and config.json know the limit by this name. */}
                <code>{name}</code>
              </>
            }
            error={isValid(name) ? undefined : text.notACount}
          >
            <Input
              inputMode="numeric"
              placeholder={shown(defaults[name]) || own.automatic}
              value={textOf(name)}
              onChange={(event) => setTyped({ ...typed, [name]: event.target.value })}
            />
          </Field>
        ))}
      </div>
    </SaveForm>
  );
}
