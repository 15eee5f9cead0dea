import { defineTexts } from "./define.ts";

export const SETUP_TEXTS = defineTexts(() => ({
  "profile.none": { en: "No model is set.", zh: "还没有设置模型。" },
  "profile.half_set": {
    en: "{variable} is not set, so the environment names no model.",
    zh: "环境变量 {variable} 没有设置。请把 LONGHAUL_BASE_URL 和 LONGHAUL_MODEL 都设上，或都去掉。",
  },
  "profile.how_to_set": {
    en: "Save one (it asks for the key, and keeps it in your keychain):\n  longhaul model set --base-url https://api.example.com/v1 --model MODEL\nor set these in the environment:\n  LONGHAUL_BASE_URL=https://api.example.com/v1  LONGHAUL_MODEL=MODEL  LONGHAUL_API_KEY=KEY\nFor a known service, give --preset, such as anthropic or openai, in place of both options. A local one needs no key.",
    zh: "请添加一个模型。兼容 OpenAI 或 Anthropic 接口的服务都可以。",
  },
  "profile.how_to_set_in_window": {
    en: "Add one in Settings. Any service with an OpenAI or Anthropic API will do.",
    zh: "请在设置里添加一个模型。兼容 OpenAI 或 Anthropic 接口的服务都可以。",
  },
  "profile.keychain": {
    en: 'The keychain would not give the key "{name}" ({words}). Unlock it, or set the key again.',
    zh: "无法从钥匙串读取密钥“{name}”（{words}）。请解锁钥匙串，或重新设置密钥。",
  },
  "profile.reserved_name": {
    en: 'A profile cannot be named "{name}". Choose another name.',
    zh: "模型配置不能命名为“{name}”。请换一个名称。",
  },
  "profile.invalid": { en: "The profile is not valid: {issues}.", zh: "模型配置无效：{issues}。" },
  "profile.not_found": {
    en: 'No profile is named "{name}". The saved ones are: {names}.',
    zh: "没有名为“{name}”的模型配置。已保存的有：{names}。",
  },
  "profile.session_lost": {
    en: 'This session uses the profile "{name}", which is no longer set. Choose another model for it.',
    zh: "本会话使用的模型配置“{name}”已不存在。请为它另选一个模型。",
  },
  "profile.agents_own": {
    en: "This session is a goal's agent, which keeps the model that it is bound to. Rebind it on the goal's board.",
    zh: "这是目标里智能体的会话，它使用绑定的模型。请在目标看板上重新绑定。",
  },
  "profile.bad_api": {
    en: 'LONGHAUL_API must be chat, anthropic or responses, not "{name}".',
    zh: "LONGHAUL_API 必须是 chat、anthropic 或 responses，而不是“{name}”。",
  },
  "profile.in_use": {
    en: '"{name}" is in use. Choose another model first.',
    zh: "“{name}”正在使用中，请先换一个模型。",
  },
  "profile.bad_base_url": {
    en: 'LONGHAUL_BASE_URL must be an http:// or https:// address, not "{address}".',
    zh: "LONGHAUL_BASE_URL 必须是 http:// 或 https:// 地址，而不是“{address}”。",
  },
  "profile.chosen_missing": {
    en: '{path} chooses the profile "{name}" but does not have it. List them with `longhaul model`, and choose one with `longhaul model use NAME`.',
    zh: "{path} 选用了模型配置“{name}”，但其中没有这项配置。请在设置里选择一个模型。",
  },

  "config.holds_key": {
    en: "Keys are kept apart: take it out, and give it to `longhaul model set`.",
    zh: "密钥是单独保存的：请把它从文件里去掉，再到设置里填写。",
  },
  "config.no_bash": {
    en: 'bash is not on PATH. Install it (on Windows, Git for Windows), or set "shell" to "powershell" in config.json.',
    zh: 'PATH 里没有 bash。请安装它（Windows 上可装 Git for Windows），或在 config.json 里把 "shell" 设为 "powershell"。',
  },
  "config.no_pwsh": {
    en: 'pwsh is not on PATH. Install PowerShell 7, or set "shell" to "bash" in config.json.',
    zh: 'PATH 里没有 pwsh。请安装 PowerShell 7，或在 config.json 里把 "shell" 设为 "bash"。',
  },

  "rule.invalid": { en: '"{rule}" cannot be a rule. {why}', zh: "“{rule}”不能作为规则。{why}" },
  "rule.empty": { en: 'Give the start of a command, such as "npm test".', zh: "请填写命令的开头，例如“npm test”。" },
  "rule.open_quote": { en: "A quote is not closed.", zh: "有一个引号没有闭合。" },
  "rule.several_commands": {
    en: "A rule is the start of one command. Make a rule for each.",
    zh: "一条规则只能是一个命令的开头。请为每个命令各建一条规则。",
  },
  "rule.wildcard": {
    en: "Leave out the *: a rule already admits whatever arguments follow it.",
    zh: "请去掉 *：规则本来就允许后面跟任何参数。",
  },
  "rule.variable": { en: "Start with the program, not with a variable.", zh: "请以程序名开头，而不是变量。" },
  "rule.no_folder": { en: "There is no such folder.", zh: "没有这个文件夹。" },
  "rule.home_folder": {
    en: "That is your whole home folder. Add the folders that the work needs.",
    zh: "这是你的整个主目录。请只添加工作需要的文件夹。",
  },
  "rule.not_a_folder": { en: "{path} is not a folder.", zh: "{path} 不存在，或不是文件夹。" },
  "rule.whole_disk": {
    en: "{path} is a whole disk. Add the folders that the work needs.",
    zh: "{path} 是整个磁盘。请只添加工作需要的文件夹。",
  },

  "search.needs_address": {
    en: "{service} needs its address: --url on the command line, or web.searchUrl in config.json.",
    zh: "请填写 {service} 的地址。",
  },
  "search.invalid": { en: "The search settings are not valid: {issues}.", zh: "搜索设置无效：{issues}。" },
  "search.needs_key": {
    en: "{service} needs a key. On the command line, pipe it in.",
    zh: "请填写 {service} 的密钥。",
  },
}));
