import { formatCount, plural } from "../../i18n/format.ts";
import { defineStrings } from "../../i18n/language.ts";

export const text = defineStrings({
  chosen: { en: "The model to use", zh: "要使用的模型" },
  add: { en: "Add a model", zh: "添加模型" },
  edit: { en: (name: string) => `Edit ${name}`, zh: (name: string) => `编辑 ${name}` },
  removeNamed: { en: (name: string) => `Remove ${name}`, zh: (name: string) => `移除 ${name}` },
  remove: { en: "Remove", zh: "移除" },
  removeWhy: { en: "Its saved key is deleted too. Your sessions stay.", zh: "保存的密钥会一并删除，会话不受影响。" },
  hasKey: { en: "Key saved", zh: "已保存密钥" },
  hasNoKey: { en: "No key", zh: "没有密钥" },
  environment: {
    en: (model: string) => `LONGHAUL_MODEL chooses ${model}. While it is set, no model saved here is used.`,
    zh: (model: string) => `环境变量 LONGHAUL_MODEL 指定了 ${model}。只要它还在，这里保存的模型就不会被使用。`,
  },

  service: { en: "Service", zh: "服务" },
  local: { en: (name: string) => `${name} (local)`, zh: (name: string) => `${name}（本机）` },
  other: { en: "Other (OpenAI-compatible)", zh: "其他（OpenAI 兼容）" },
  terms: {
    en: "This plan's terms allow use only inside AI tools, and whether Longhaul counts is unconfirmed. Other use may end the subscription or the account.",
    zh: "该套餐的条款只允许在 AI 工具中使用，Longhaul 是否属于此类尚未确认。其他用法可能导致订阅或账号被停用。",
  },
  otherRoute: {
    en: (route: string) =>
      `The plan's route is ${route}. This one refuses the plan's key, and may bill another key by the token.`,
    zh: (route: string) => `套餐的路由是 ${route}。当前地址不接受套餐密钥，其他密钥则可能按 token 计费。`,
  },
  planKey: { en: "Use the plan's own key. ", zh: "请使用套餐的专属密钥。" },
  baseUrl: { en: "Base URL", zh: "接口地址" },
  model: { en: "Model", zh: "模型" },
  api: { en: "API", zh: "接口类型" },
  apiByAddress: { en: "Automatic", zh: "自动" },
  listModels: { en: "List models", zh: "列出模型" },
  listed: {
    en: (count: number) => `The server has ${plural(count, "model")}.`,
    zh: (count: number) => `服务器上有 ${formatCount(count)} 个模型。`,
  },
  apiKey: { en: "API key", zh: "API 密钥" },
  keyHint: {
    en: "Kept in the system keychain, or else in a file only you can read.",
    zh: "保存在系统钥匙串里；没有钥匙串时，存入只有你能读的文件。",
  },
  keyNotNeeded: { en: "A local server usually needs none.", zh: "本机服务通常不需要密钥。" },
  alreadySaved: {
    en: (name: string) => `This model is already saved as “${name}”. Saving updates it with what you fill in.`,
    zh: (name: string) => `这个模型已保存为“${name}”。保存时会用你填写的内容更新它。`,
  },
  keyKept: { en: "A key is saved. Leave this empty to keep it.", zh: "已保存密钥，留空则继续使用。" },
  keyShared: {
    en: "Leave this empty to use the key that is saved for this address.",
    zh: "留空则使用这个地址已保存的密钥。",
  },
  keyMoved: {
    en: "The saved key belongs to the old address, and saving deletes it. Enter one for this address.",
    zh: "已保存的密钥属于原来的地址，保存后会被删除。请为新地址输入密钥。",
  },

  more: { en: "Price, context budget and options", zh: "价格、上下文预算与参数" },
  prices: { en: "Price of a million tokens, for the cost meter", zh: "每百万 token 的价格，用于计算费用" },
  currency: { en: "Currency", zh: "币种" },
  input: { en: "Input", zh: "输入" },
  cached: { en: "Cached input", zh: "缓存命中" },
  written: { en: "Cache write", zh: "缓存写入" },
  known: {
    en: "What you leave empty comes from the service, or from Longhaul's catalogue.",
    zh: "留空的项目取自服务本身，或 Longhaul 的模型目录。",
  },
  effort: { en: "Effort", zh: "思考强度" },
  window: { en: "Window, in tokens", zh: "窗口（token）" },
  maxOutput: { en: "Longest reply", zh: "最长回复" },
  images: { en: "Sees images", zh: "图片输入" },
  automatic: { en: "Automatic", zh: "自动" },
  yes: { en: "Yes", zh: "支持" },
  no: { en: "No", zh: "不支持" },
  output: { en: "Output", zh: "输出" },
  budget: { en: "Context budget", zh: "上下文预算" },
  budgetByWindow: { en: "Automatic", zh: "自动" },
  budgetHint: { en: "Characters of history in a request.", zh: "一次请求里历史的字符数。" },
  options: { en: "Request options", zh: "请求参数" },
  optionsHint: { en: "JSON that is added to every request.", zh: "附加到每次请求里的 JSON。" },

  test: { en: "Test connection", zh: "测试连接" },
  testing: { en: "Asking the model…", zh: "正在询问模型…" },
  connected: {
    en: (ms: number) => `Answered in ${formatCount(Math.round(ms))} ms`,
    zh: (ms: number) => `连接成功，用时 ${formatCount(Math.round(ms))} 毫秒`,
  },
  saveAndUse: { en: "Save and use", zh: "保存并使用" },

  badUrl: {
    en: "Enter an address that starts with http:// or https://.",
    zh: "请输入以 http:// 或 https:// 开头的地址。",
  },
  urlTooLong: {
    en: "Leave out /chat/completions. Longhaul adds it.",
    zh: "请去掉 /chat/completions，Longhaul 会自动加上。",
  },
  noModel: { en: "Enter the service's name for the model.", zh: "请输入该服务使用的模型名称。" },
  badKey: {
    en: "A key has no spaces or accented or full-width characters. Copy it again.",
    zh: "密钥里不应有空格、中文或全角字符，请重新复制。",
  },
  badPrice: { en: "Enter a price, such as 0.25.", zh: "请输入价格，如 0.25。" },
  badCurrency: { en: "Three letters, such as USD.", zh: "三个字母，如 CNY。" },
  badOptions: {
    en: "Enter a JSON object, without model, messages or tools.",
    zh: "请输入一个 JSON 对象，且不含 model、messages 或 tools。",
  },
});
