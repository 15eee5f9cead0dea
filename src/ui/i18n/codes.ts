import type { FailureCode, Reason, Text } from "../../protocol/index.ts";
import { reasonIn, t, translate, type Worded, worded } from "../../protocol/index.ts";
import { defineStrings, language } from "./language.ts";

const failures = defineStrings({
  bad_config: { en: "The settings are not valid.", zh: "设置无效。" },
  no_model: { en: "No model is set up yet.", zh: "还没有配置模型。" },
  not_found: { en: "It was not found.", zh: "没有找到。" },
  session_busy: { en: "This session is in use.", zh: "这个会话正在使用中。" },
  session_foreign: { en: "This session is read-only until you adopt it.", zh: "接管之前，这个会话是只读的。" },
  bad_ledger: { en: "The session's records are damaged.", zh: "会话记录已损坏。" },
  disk: { en: "The disk could not be read or written.", zh: "无法读写磁盘。" },
  bad_input: { en: "That input is not valid.", zh: "输入无效。" },
  refused: { en: "That was refused.", zh: "操作被拒绝。" },
  too_large: { en: "That is too large.", zh: "内容过大。" },
  stale_file: { en: "The file changed after it was read.", zh: "文件在读取之后又有改动。" },
  encoding: { en: "The file's encoding cannot hold that text.", zh: "文件的编码无法保存这段文字。" },
  timeout: { en: "It took too long.", zh: "等待超时。" },
  unavailable: { en: "That is not available right now.", zh: "暂时不可用。" },
  bad_key: { en: "The service refused the API key.", zh: "服务拒绝了这个 API 密钥。" },
  quota: { en: "The account's quota is used up.", zh: "账户额度已用完。" },
  max_cost: { en: "The session's cost limit holds it back.", zh: "会话受到费用上限的限制。" },
  bad_model: { en: "The service does not know this model.", zh: "服务不认识这个模型。" },
  rate_limited: { en: "The service is limiting requests.", zh: "服务正在限流。" },
  network: { en: "The connection to the model failed.", zh: "与模型的连接失败。" },
  certificate: { en: "The service's certificate is not trusted.", zh: "服务的证书不受信任。" },
  overflow: { en: "The request is too long for the model.", zh: "请求超出了模型的上下文长度。" },
  cut_off: { en: "The reply was cut off.", zh: "回复被截断了。" },
  reasoning_void: { en: "The service refused its earlier reasoning.", zh: "服务拒绝了之前的思考内容。" },
  reasoning_required: { en: "The service wants its earlier reasoning back.", zh: "服务要求回传之前的思考内容。" },
  content_filter: { en: "The service's content filter blocked this.", zh: "内容被服务的过滤器拦截。" },
  provider: { en: "The service reported an error.", zh: "服务返回了错误。" },
  stopped: { en: "It was stopped.", zh: "已停止。" },
  internal: { en: "Longhaul ran into a fault of its own.", zh: "Longhaul 自身出了错。" },
});

export function failureSentence(code: FailureCode): string {
  return failures[code];
}

/** A text from the engine, in the language in use. */
export function localized(text: Worded): string {
  return translate(forWindow(text), language.get());
}

/** The engine says how to set a model in a terminal. The window has its own way. */
function forWindow(text: Worded): Worded {
  const { i18n } = text;
  const [why, how] = Array.isArray(i18n) ? i18n : [];
  if (!why || !hasKey(how, "profile.how_to_set")) return text;
  const here = t("profile.how_to_set_in_window");
  return worded(hasKey(why, "profile.none") ? here : [why, here]);
}

function hasKey(text: Text | undefined, key: string): boolean {
  return typeof text === "object" && "key" in text && text.key === key;
}

export function reasonSentence(reason: Reason): string {
  return reasonIn(reason, language.get());
}
