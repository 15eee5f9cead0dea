import { Globe } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SearchView } from "../../protocol/index.ts";
import { SEARCH_NAMES, type SearchService } from "../../protocol/index.ts";
import { api } from "../api.ts";
import { defineStrings } from "../i18n/language.ts";
import { Field, Input } from "../kit/Field.tsx";
import { Problem } from "../kit/Problem.tsx";
import { Select } from "../kit/Select.tsx";
import { useEngineQuery } from "../query/hooks.ts";
import { SaveForm } from "./SaveForm.tsx";
import "./reach.css";

const text = defineStrings({
  inUse: {
    en: (name: string, url: string) => `The model's search queries leave this computer. They go to ${name}, at ${url}.`,
    zh: (name: string, url: string) => `模型的搜索词会离开这台电脑，发往 ${name}（${url}）。`,
  },
  service: { en: "Service", zh: "搜索服务" },
  url: { en: "Address", zh: "地址" },
  usualUrl: { en: "Leave it empty for the service's usual address.", zh: "留空则使用该服务的默认地址。" },
  ownUrl: {
    en: "Your own instance, with json among its search.formats.",
    zh: "你自己的实例；它的 search.formats 里要有 json。",
  },
  key: { en: "API key", zh: "API 密钥" },
  keyHint: { en: "It is sent only to this address.", zh: "密钥只会发往这个地址。" },
  keySaved: { en: "Saved. Type to replace it.", zh: "已保存，输入即可替换" },
  required: { en: "Required", zh: "必填" },
  optional: { en: "Optional", zh: "可不填" },
});

export function SearchPage(): ReactNode {
  const { data, failure } = useEngineQuery("search/get", {});
  if (failure) return <Problem failure={failure} />;
  return data && <SearchForm loaded={data} />;
}

function SearchForm({ loaded }: { loaded: SearchView }): ReactNode {
  const [saved, setSaved] = useState(loaded);
  const [service, setService] = useState(saved.service);
  const [typedUrl, setUrl] = useState(saved.url ?? "");
  const [key, setKey] = useState("");
  const url = typedUrl.trim() || undefined;
  const option = saved.options.find((each) => each.service === service);
  const isInUse = service === saved.service && url === saved.url;
  const hasKey = isInUse ? saved.has_key : !url && option?.has_key;
  const keyNeed = option?.needs_key ? text.required : text.optional;
  const valid = Boolean((url ?? option?.url) && (!option?.needs_key || hasKey || key.trim()));

  /** An address or a key that was meant for one service must not go to the next. */
  function choose(chosen: SearchService): void {
    setService(chosen);
    setUrl(chosen === saved.service ? (saved.url ?? "") : "");
    setKey("");
  }

  async function save(): Promise<void> {
    setSaved(await api["search/save"]({ service, url, key }));
    setKey("");
  }

  return (
    <SaveForm values={[service, url, key]} changed={!isInUse || key.trim() !== ""} valid={valid} onSave={save}>
      <div className="reach-fields">
        <InUse view={saved} />
        <Field label={text.service}>
          <Select<SearchService>
            value={service}
            options={saved.options.map((each) => ({ value: each.service, label: SEARCH_NAMES[each.service] }))}
            onChange={choose}
          />
        </Field>
        <Field label={text.url} hint={option?.url ? text.usualUrl : text.ownUrl}>
          <Input
            placeholder={option?.url ?? text.required}
            value={typedUrl}
            onChange={(event) => setUrl(event.target.value)}
          />
        </Field>
        {service !== "searxng" && (
          <Field label={text.key} hint={text.keyHint}>
            <Input
              type="password"
              placeholder={hasKey ? text.keySaved : keyNeed}
              value={key}
              onChange={(event) => setKey(event.target.value)}
            />
          </Field>
        )}
      </div>
    </SaveForm>
  );
}

function InUse({ view: { service, url, options } }: { view: SearchView }): ReactNode {
  const address = url ?? options.find((option) => option.service === service)?.url ?? "";
  return (
    <p className="notice">
      <Globe />
      {text.inUse(SEARCH_NAMES[service], address)}
    </p>
  );
}
