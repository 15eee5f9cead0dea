import { defineTexts } from "./define.ts";

export const MODEL_TEXTS = defineTexts(() => ({
  "connection.certificate": {
    en: "The certificate of {service} is not trusted: {why} ({code}). If your network has its own certificate authority, name its file in NODE_EXTRA_CA_CERTS.",
    zh: "{service} 的证书不受信任：{why}（{code}）。如果你的网络有自己的证书颁发机构，请用 NODE_EXTRA_CA_CERTS 指定它的证书文件。",
  },
  "connection.lost": { en: "The connection to {service} was lost: {why}.", zh: "与 {service} 的连接中断：{why}。" },
  "connection.unreachable": { en: "Cannot reach {service}: {why}.", zh: "连不上 {service}：{why}。" },
  "connection.ended_early": { en: "the reply ended early", zh: "回复提前结束了" },
  "connection.stale": {
    en: "{service} closed a connection that had been kept open.",
    zh: "{service} 关闭了一条保持着的连接。",
  },
  "connection.not_https": {
    en: "{service} does not speak https. Check the base URL.",
    zh: "{service} 不支持 https，请检查接口地址。",
  },
  "connection.slept": { en: "this computer was asleep", zh: "这台电脑休眠了" },
  "connection.silent": { en: "nothing came for {count} seconds", zh: "{count} 秒没有收到任何数据" },
  "connection.given_up": {
    en: "The reply had not advanced for {count} seconds.",
    zh: "回复已有 {count} 秒没有进展。",
  },
  "connection.stalled": { en: "the reply did not advance for {count} minutes", zh: "回复已有 {count} 分钟没有进展" },
  "connection.closed": { en: "The connection to Longhaul was closed.", zh: "与 Longhaul 的连接已关闭。" },
  "connection.bad_proxy": {
    en: "The proxy is not an http:// or https:// address. Set {variable} to one.",
    zh: "代理不是 http:// 或 https:// 地址，请修改 {variable}。",
  },
  "connection.already_served": {
    en: "`longhaul serve` is running for {home}. Use that, or stop it first.",
    zh: "longhaul serve 正在为 {home} 运行。请使用它，或先停止它。",
  },

  "model.bad_effort": {
    en: '{model} does not take the effort "{effort}". It takes: {levels}.',
    zh: "{model} 不支持思考强度“{effort}”。它支持：{levels}。",
  },
  "model.no_efforts": {
    en: '{model} has no reasoning levels, so it does not take the effort "{effort}". Use the default.',
    zh: "{model} 没有思考强度可选，不支持“{effort}”。请使用默认值。",
  },
  "model.takes_no_tools": {
    en: "When {model} was last probed, its service refused tools, which an agent needs. Choose another model, or probe it again: longhaul model show --name {name} --probe",
    zh: "上次探测 {model} 时，服务拒绝了工具调用，而智能体离不开工具。请换一个模型，或重新探测：longhaul model show --name {name} --probe",
  },
  "model.not_in_plan": {
    en: "{model} is not among the plan's models as of {date}. Choose one that is, or show that it works: longhaul model show --name {name} --probe",
    zh: "截至 {date}，套餐不包含 {model}。请选择套餐内的模型，或先探测确认它可用：longhaul model show --name {name} --probe",
  },
  "model.no_price": {
    en: "No price is known for {model}, so its cost cannot be limited. Give its profile a price, or lift the limit.",
    zh: "不知道 {model} 的价格，无法限制费用。请在模型配置里填写价格，或取消上限。",
  },
  "model.max_cost": {
    en: "The session has cost {spent}, which reaches its limit of {limit}.",
    zh: "本会话已花费 {spent}，达到了 {limit} 的费用上限。",
  },
  "model.no_key": { en: "No key is set for this address. {cause}", zh: "这个地址还没有设置密钥。{cause}" },
  "model.drops_context": {
    en: "The service counted far fewer tokens than were sent, so it may be dropping the start of the conversation. Give the model a larger context window, or lower contextCharLimit.",
    zh: "服务统计的 token 远少于实际发送的，它可能丢掉了对话的开头。请加大模型的上下文窗口，或调低 contextCharLimit。",
  },
  "model.window_too_small": {
    en: "The context window of {model} is {window} tokens, too small to hold this task and the work on it, so nothing was sent. Give the model a larger window (for Ollama, set OLLAMA_CONTEXT_LENGTH=64000 and restart it), choose another model, or put long text in a file.",
    zh: "{model} 的上下文窗口只有 {window} 个 token，装不下这项任务和相关工作，所以没有发送。请加大窗口（Ollama 可设置 OLLAMA_CONTEXT_LENGTH=64000 后重启）、换一个模型，或把长文本放进文件。",
  },
  "model.cut_off_in_call": {
    en: "The reply reached the model's output limit inside a tool call, so nothing was run.",
    zh: "回复达到了模型的输出上限，工具调用没有写完，因此没有执行。",
  },
  "model.cut_off_at_once": {
    en: "The reply reached the model's output limit before it said anything.",
    zh: "回复达到了模型的输出上限，还没来得及给出任何内容。",
  },
  "model.keeps_cutting_off": {
    en: "The model's replies keep being cut off at its output limit. Raise max_tokens in the profile's options or, if its context window is full, lower contextCharLimit.",
    zh: "模型的回复总是在输出上限处被截断，请在模型配置的 options 里调高 max_tokens；如果是上下文窗口已满，请调低 contextCharLimit。",
  },
  "model.refuses_images": {
    en: "The model refused a request with an image, so it is sent without. {cause}",
    zh: "模型拒绝了带图片的请求，已去掉图片重新发送。{cause}",
  },
  "model.too_long_after_cut": {
    en: "The request is too long for the model even with the history cut short. {cause}",
    zh: "即使裁剪了历史，请求对这个模型来说仍然太长。{cause}",
  },
  "model.nameless_call": { en: "The model sent a tool call without a name.", zh: "模型发来的工具调用没有名称。" },
  "model.empty_reply": { en: "The model's reply was empty.", zh: "模型的回复是空的。" },
  "model.unfinished_reply": {
    en: "The model's reply ended without saying that it was complete.",
    zh: "模型的回复没有正常结束。",
  },
  "model.unknown_finish": {
    en: "The model's reply ended for a reason that does not mean it is complete: {words}",
    zh: "模型的回复结束了，但结束原因并不表示它已完成：{words}",
  },
  "model.call_as_text": {
    en: "The model wrote a tool call as text, so nothing ran. It is asked to make the call again.",
    zh: "模型把工具调用写成了文字，因此没有执行。已请它重新调用。",
  },
  "model.calls_not_read": {
    en: "The model keeps writing its tool calls as text, so the server is not reading them. Turn on the server's tool call parser for this model (vLLM: --tool-call-parser; llama.cpp: --jinja), or choose another model.",
    zh: "模型总是把工具调用写成文字，说明服务没有解析它们。请为这个模型开启服务的工具调用解析（vLLM：--tool-call-parser；llama.cpp：--jinja），或换一个模型。",
  },
  "model.wrong_path": {
    en: "The service has no API at this path. Check the base URL, which often ends in /v1, and which API the profile names.",
    zh: "服务在这个路径上没有接口。请检查接口地址（通常以 /v1 结尾），以及模型配置选用的 API。",
  },
  "model.bad_key": {
    en: "The model's service refused the API key. Check the key, and that it belongs to this base URL.",
    zh: "请检查密钥是否正确，以及它是否属于这个接口地址。",
  },
  "model.unknown": {
    en: "The service has no such model at this address. Check the model's name and the base URL.",
    zh: "这个地址上没有该模型，请检查模型名称和接口地址。",
  },
  "model.not_reached": {
    en: "The request did not reach the model. Check the base URL and the proxy's user name and password.",
    zh: "请求没有到达模型，请检查接口地址，以及代理的用户名和密码。",
  },
  "model.quota": {
    en: "The quota or balance for this model is used up. Wait for its reset, add to it, or choose another model.",
    zh: "可以等额度重置、充值，或换一个模型。",
  },
  "model.rate_limited": { en: "The model's service is limiting the rate of requests.", zh: "模型服务限制了请求频率。" },
  "model.unavailable": { en: "The model's service is failing or overloaded.", zh: "模型服务出现故障或负载过高。" },
  "model.overflow": {
    en: "The request is larger than the model's context window.",
    zh: "请求超出了模型的上下文窗口。",
  },
  "model.reasoning_void": {
    en: "The service refused the reasoning of its earlier replies.",
    zh: "服务拒绝了之前回复中的思考内容。",
  },
  "model.reasoning_required": {
    en: "The model's service wants its earlier reasoning sent back.",
    zh: "模型服务要求回传之前的思考内容。",
  },
  "model.content_filter": {
    en: "The service's content filter refused the request.",
    zh: "服务的内容过滤器拒绝了这次请求。",
  },
  "model.refused": { en: "The model's service refused the request.", zh: "模型服务拒绝了这次请求。" },
  "model.retry_after": { en: "Try again after {time}.", zh: "请在 {time} 之后重试。" },
  "model.redirects": { en: "It redirects to {address}.", zh: "它重定向到了 {address}。" },
  "model.web_page": { en: "a web page", zh: "一个网页" },
  "model.titled_page": { en: 'a web page titled "{title}"', zh: "一个标题为“{title}”的网页" },
  "model.sent_page": { en: "It answered HTTP {status} with {page}.", zh: "服务返回了 HTTP {status}，内容是{page}。" },
  "model.said": { en: "It said: {words}", zh: "服务的原话：{words}" },
  "model.reply_too_large": {
    en: "The model's reply is over the limit of 16 million characters.",
    zh: "模型的回复超过了 1600 万个字符的上限。",
  },
  "model.key_has_bad_character": {
    en: "The API key holds a line break or another character that no key has. Paste it again.",
    zh: "API 密钥里有换行或其他不该出现的字符，请重新粘贴。",
  },
  "model.not_a_chat_api": {
    en: "The reply is not from a chat API. Check the base URL. It is: {words}",
    zh: "回复不是来自对话接口，请检查接口地址。收到的内容：{words}",
  },
  "model.reply_not_json": {
    en: "Part of the model's reply was not valid JSON.",
    zh: "模型的回复里有一部分不是有效的 JSON。",
  },
  "model.unknown_api": {
    en: 'This Longhaul does not know the model API "{name}". Upgrade to go on.',
    zh: "这个版本的 Longhaul 不认识模型接口“{name}”。请升级后继续。",
  },
  "model.no_listener": {
    en: "Nothing answers at {address} ({words}). Start the server, or check the address.",
    zh: "{address} 没有响应（{words}）。请启动服务，或检查地址。",
  },
  "model.list_needs_key": {
    en: "{address} lists its models only for a valid key.",
    zh: "{address} 需要有效的密钥才会列出模型。",
  },
  "model.loading": {
    en: "{address} is not ready. It may still be loading its model.",
    zh: "{address} 尚未就绪，可能还在加载模型。",
  },
  "model.no_list": {
    en: "{address} does not list its models. Check the address, or type the model's name.",
    zh: "{address} 不提供模型列表。请检查地址，或直接输入模型名称。",
  },
  "model.no_answer": { en: "{address} gave no answer in {count} seconds.", zh: "{address} 在 {count} 秒内没有回答。" },
}));
