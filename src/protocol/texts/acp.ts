import { defineTexts } from "./define.ts";

export const ACP_TEXTS = defineTexts(() => ({
  "acp.not_audited": {
    en: "{name} uses its own login, model and tools. Its requests are not in Longhaul's audit, and Longhaul cannot mask the secrets in them. Only the calls that it asks about pass Longhaul's policy.",
    zh: "{name} 使用它自己的登录、模型和工具。它的请求不在 Longhaul 的审计里，Longhaul 也无法遮盖其中的密钥。只有它主动请求许可的调用才经过 Longhaul 的权限策略。",
  },
  "acp.reach": {
    en: "The sandbox keeps it from Longhaul's home folder and, in a lane, from your folder. It can read your other files, and change the hidden ones in your home folder, where it keeps its login.",
    zh: "沙箱不让它访问 Longhaul 的主目录；在工作副本里时，也不让它改动你的文件夹。它可以读取你的其他文件，并改动你主目录里的隐藏文件，因为它的登录信息存放在那里。",
  },
  "acp.reach_unsandboxed": {
    en: "With no sandbox, its tools can do whatever you can.",
    zh: "没有沙箱时，你能做的事它的工具都能做。",
  },
  "acp.unknown": {
    en: 'No ACP agent named {name} has a command. Add "acpAgents": {form} to {path}, or choose one of: {known}.',
    zh: '没有名为 {name} 且带命令的 ACP 智能体。请在 {path} 里添加 "acpAgents": {form}，或从这些里选一个：{known}。',
  },
  "acp.missing": {
    en: "{name} is not installed: the program {command} was not found.",
    zh: "{name} 没有安装：找不到程序 {command}。",
  },
  "acp.how_to_install": { en: "Run: npm install -g {package}", zh: "请运行：npm install -g {package}" },
  "acp.check_entry": {
    en: "Install it, or give its full path under acpAgents in {path}.",
    zh: "请安装它，或在 {path} 的 acpAgents 里写上它的完整路径。",
  },
  "acp.logged_out": { en: "{name} is not logged in ({words}).", zh: "{name} 没有登录（{words}）。" },
  "acp.log_in": {
    en: "Log in with its own command in a terminal, or give its key in its env under acpAgents. Then go on.",
    zh: "请在终端里用它自己的命令登录，或把密钥写进 acpAgents 里它的 env，然后继续。",
  },
  "acp.log_in_with": {
    en: "To log in, run this in a terminal, and then go on: {command}",
    zh: "请在终端里运行下面的命令登录，然后继续：{command}",
  },
  "acp.try_alone": {
    en: "Going on starts it again. If that fails too, check that this runs in a terminal: {command}",
    zh: "继续会重新启动它。如果仍然失败，请在终端里检查这条命令能否运行：{command}",
  },
  "acp.failed": {
    en: "{name} reported an error ({words}). Check that it works by itself in a terminal, and then go on.",
    zh: "{name} 报告了错误（{words}）。请在终端里确认它能单独运行，然后继续。",
  },
  "acp.no_answer": {
    en: "{name} did not answer in {seconds} seconds, and was ended. Check that its args under acpAgents start it in ACP mode, and that it does not wait for a login in a terminal.",
    zh: "{name} 在 {seconds} 秒内没有应答，已被结束。请检查 acpAgents 里它的 args 是否以 ACP 模式启动，以及它是否在等待终端里的登录。",
  },
  "acp.silent": {
    en: "{name} was silent for {seconds} seconds, and was ended. Going on starts it again. If it needs longer, raise its silenceMs under acpAgents.",
    zh: "{name} 已有 {seconds} 秒没有动静，已被结束。继续会重新启动它。如果它需要更久，请调高 acpAgents 里它的 silenceMs。",
  },
  "acp.other_protocol": {
    en: "{name} speaks version {version} of ACP, and Longhaul speaks version 1. Install a release of it that does too.",
    zh: "{name} 使用 ACP 第 {version} 版，而 Longhaul 使用第 1 版。请安装它支持第 1 版的版本。",
  },
  "acp.declined": {
    en: "{name} declined to go on with this request. Word it differently.",
    zh: "{name} 拒绝继续处理这个请求，请换一种说法。",
  },
  "acp.starts_afresh": {
    en: "{name} could not reopen its own record of this session, so it is given the latest part of Longhaul's.",
    zh: "{name} 无法重新打开它自己对这个会话的记录，因此把 Longhaul 记录的最近部分交给它。",
  },
  "acp.no_images": {
    en: "{name} takes no images, so it got only the text.",
    zh: "{name} 不接受图片，所以只收到了文字。",
  },
  "acp.no_plan_mode": {
    en: "{name} has its own tools, so Longhaul cannot hold it to plan mode. Choose another mode, or let it work in a copy.",
    zh: "{name} 使用自己的工具，Longhaul 无法把它限制在计划模式。请换一种模式，或让它在副本里工作。",
  },
  "acp.needs_network": {
    en: "{name} needs the network to reach its model, and this goal's network is off. Grant a list of hosts that holds its service, or choose another runtime.",
    zh: "{name} 需要联网才能访问它的模型，而这个目标的网络已关闭。请授权一份包含其服务的主机列表，或换一个运行时。",
  },
  "acp.own_model": {
    en: "{name} chooses its own model, so a profile, an effort or a cost limit does not apply. Set those in {name} itself.",
    zh: "{name} 自己选择模型，因此模型配置、思考强度和费用上限都不适用。请在 {name} 里设置。",
  },
}));
