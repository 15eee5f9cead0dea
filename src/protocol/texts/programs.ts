import { defineTexts } from "./define.ts";

export const PROGRAM_TEXTS = defineTexts(() => ({
  "runtime.how_to_install": {
    en: "Run: longhaul runtime install {kind}",
    zh: "请运行：longhaul runtime install {kind}",
  },
  "runtime.ended": {
    en: "{name} ended unexpectedly (exit {code}).{log}",
    zh: "{name} 意外退出（退出码 {code}）。{log}",
  },
  "runtime.killed": {
    en: "{name} was ended from outside, by {signal}.{log}",
    zh: "{name} 被外部的 {signal} 信号终止了。{log}",
  },
  "runtime.never_rests": {
    en: "An extension kept {name} going after its last word, up to the limit of steps.",
    zh: "某个扩展让 {name} 在答完之后不断继续，直到步数上限。",
  },
  "runtime.extension_says": { en: "{name}: {words}", zh: "{name}：{words}" },
  "runtime.extension_asks": {
    en: "An extension of {name}'s asked a question, which cannot be shown here and was cancelled: {words}",
    zh: "{name} 的某个扩展提了一个问题，这里无法显示，已按取消处理：{words}",
  },
  "runtime.add_on_untrusted": {
    en: "{name} runs without {path} until you trust it, where you choose the runtime or with: longhaul runtime trust {kind}",
    zh: "在你信任 {path} 之前，{name} 不会加载它。可在选择运行时的地方信任，或运行：longhaul runtime trust {kind}",
  },
  "runtime.add_on_changed": {
    en: "{path} has changed, so {name} runs without it. Trust it again where you choose the runtime, or with: longhaul runtime trust {kind}",
    zh: "{path} 有改动，{name} 没有加载它。请在选择运行时的地方重新信任，或运行：longhaul runtime trust {kind}",
  },
  "runtime.add_on_offline": {
    en: "{name} runs without {path}, because extensions cannot be held to a limit on the network.",
    zh: "扩展无法受网络限制的约束，所以 {name} 没有加载 {path}。",
  },
  "runtime.add_on_moved_on": {
    en: "{path} has changed since it was shown. Look at it again.",
    zh: "{path} 在显示之后又有改动，请重新查看。",
  },
  "runtime.add_on_too_large": {
    en: "{path} holds over 20,000 files or 500 MB, which is too much to check before each turn.",
    zh: "{path} 超过 20,000 个文件或 500 MB，无法在每一轮之前核对。",
  },
  "runtime.add_ons_unread": {
    en: "{name} runs without some of its skills and extensions. {cause}",
    zh: "{name} 有部分技能和扩展没有加载。{cause}",
  },
  "runtime.pi_tools": {
    en: "Pi uses its own prompt and its read, write, edit and bash tools. Longhaul runs the commands, in its sandbox. Searching stays Longhaul's, because Pi's would read secret files unasked. So do reading images and documents, and PowerShell.",
    zh: "Pi 使用它自己的提示词和 read、write、edit、bash 工具，命令由 Longhaul 在沙箱里运行。搜索仍用 Longhaul 的，因为 Pi 的搜索会不经询问读取密钥文件；读取图片和文档、PowerShell 也仍用 Longhaul 的。",
  },
  "runtime.dsh_tools": {
    en: "dsh uses its own prompt and its read, write, edit and bash tools. Longhaul runs the commands, in its sandbox. Searching stays Longhaul's, because dsh's would read secret files unasked. So do reading images and documents, PowerShell, background commands, tasks, loading skills, subagents and the web.",
    zh: "dsh 使用它自己的提示词和 read、write、edit、bash 工具，命令由 Longhaul 在沙箱里运行。搜索仍用 Longhaul 的，因为 dsh 的搜索会不经询问读取密钥文件；读取图片和文档、PowerShell、后台命令、任务清单、加载技能、子智能体和联网也仍用 Longhaul 的。",
  },
  "runtime.extensions_risk": {
    en: "An extension is a program. It runs in the sandbox where there is one, and its tools need approval. What it does outside a tool call is neither asked about nor recorded.",
    zh: "扩展是程序。有沙箱时它在沙箱里运行，它的工具需要审批。它在工具调用之外做的事不会询问，也不会记录。",
  },
  "runtime.install_failed": {
    en: "npm could not install {name} (exit {code}).{log}",
    zh: "npm 没能安装 {name}（退出码 {code}）。{log}",
  },
  "runtime.installing": {
    en: "{name} is already being installed. Wait for that to end.",
    zh: "{name} 正在安装，请等它结束。",
  },
  "runtime.needs_npm": {
    en: "Installing a runtime needs npm on PATH. It comes with Node.",
    zh: "安装运行时需要 PATH 里有 npm，它随 Node 一起提供。",
  },
  "runtime.slow_start": { en: "{name} did not start in a minute.", zh: "{name} 在一分钟内没有启动。" },
  "runtime.other_model": {
    en: "{name} chose the model {model}, not the profile's.",
    zh: "{name} 选用了模型 {model}，而不是配置里的模型。",
  },
  "runtime.record_lost": {
    en: "{name}'s record of this session is missing from {path}. Restore it, or fork the session to go on from Longhaul's own record.",
    zh: "{path} 里缺少 {name} 对这个会话的记录。请恢复它，或分叉会话，从 Longhaul 自己的记录继续。",
  },
  "runtime.not_installed": { en: "{name} is not installed.", zh: "{name} 尚未安装。" },
  "runtime.old_node": {
    en: "{name} needs Node {oldest} or newer, and this is Node {version}. Install a newer Node and put it first on PATH.",
    zh: "{name} 需要 Node {oldest} 或更新的版本，当前是 {version}。请安装较新的 Node，并把它放在 PATH 的最前面。",
  },
  "runtime.refused": { en: "{name} refused: {words}", zh: "{name} 拒绝了请求：{words}" },
  "runtime.never_asked": { en: "{name} came to rest without asking the model.", zh: "{name} 没有请求模型就停下了。" },
  "runtime.ignored_reply": { en: "{name} did not follow the model's reply.", zh: "{name} 没有按模型的回复执行。" },
  "runtime.other_version": {
    en: "{name} {version} is installed, but Longhaul works only with {wanted}.",
    zh: "已安装的是 {name} {version}，但 Longhaul 只支持 {wanted}。",
  },

  "computer.off": { en: "Computer use is off. Run: {command}", zh: "电脑操作已关闭。请运行：{command}" },
  "computer.needs_library": {
    en: "Computer use needs {library}, built for this system. Install Longhaul again with its optional dependencies.",
    zh: "电脑操作需要适用于本系统的 {library}。请连同可选依赖重新安装 Longhaul。",
  },
  "computer.unreadable": { en: "The desktop cannot be read: {words}", zh: "无法读取桌面：{words}" },
  "computer.terms_changed": {
    en: "The terms have changed since they were shown. Look at them again.",
    zh: "条款在显示之后又有变化，请重新查看。",
  },
  "computer.api_bound": {
    en: 'The goal has {capability} from "{id}", and an API is preferred.',
    zh: "这个目标已有来自“{id}”的 {capability}，应优先使用 API。",
  },
  "computer.api_available": {
    en: '"{name}" reaches {application} through an API. Bind its "{id}" instead.',
    zh: "“{name}”可以通过 API 访问 {application}，请改为绑定它的“{id}”。",
  },
  "computer.private_session": {
    en: "The session holds text from a window, meant for its model alone. Start a new one.",
    zh: "这个会话里有来自窗口的文字，只能交给它原来的模型。请新建一个会话。",
  },
  "computer.no_window": { en: "No agent of that goal is using a window.", zh: "那个目标没有智能体在操作窗口。" },

  "extension.no_earlier": { en: '"{id}" has no earlier revision{revision}.', zh: "“{id}”没有更早的版本{revision}。" },
  "extension.does_not_provide": {
    en: '"{extension}" is not a ready extension that provides "{capability}". See longhaul extension list, or for computer use, longhaul computer allow.',
    zh: "“{extension}”不是提供“{capability}”的可用扩展。",
  },
  "extension.none_provides": {
    en: 'No ready extension provides "{capability}". See longhaul extension list, or for computer use, longhaul computer allow.',
    zh: "没有可用的扩展提供“{capability}”。",
  },
  "extension.other_revision": {
    en: '"{id}" is at revision {now}, not {revision}.',
    zh: "“{id}”现在的版本是 {now}，而不是 {revision}。",
  },
  "extension.no_operation": {
    en: '"{capability}" has no operation "{operation}". It has: {names}.',
    zh: "“{capability}”没有操作“{operation}”。它有：{names}。",
  },
  "extension.ambiguous": {
    en: '{names} both provide "{capability}". Name the extension.',
    zh: "{names} 都提供“{capability}”。请指定扩展。",
  },
  "extension.not_ready": {
    en: '"{id}" is no longer ready at revision {revision}. Tell the user.',
    zh: "“{id}”的版本 {revision} 已不可用。",
  },
  "extension.not_found": {
    en: 'No extension "{id}" is installed. List them with: longhaul extension list',
    zh: "没有安装扩展“{id}”。",
  },
  "extension.no_manifest": { en: "There is no {path}.", zh: "找不到 {path}。" },
  "extension.reserved_id": {
    en: 'The id "{id}" belongs to Longhaul\'s own extension.',
    zh: "ID“{id}”属于 Longhaul 自带的扩展。",
  },
  "extension.too_large": {
    en: "{path} holds over {count} files or {size} MB.",
    zh: "{path} 超过了 {count} 个文件或 {size} MB。",
  },
  "extension.altered": {
    en: 'The {what} of "{id}" are no longer those of revision {revision}. The user must install it again, and bind the new revision.',
    zh: "“{id}”已与版本 {revision} 不一致。请重新安装，再绑定新的版本。",
  },
  "extension.server_failed": { en: 'The server of "{id}" failed. {cause}', zh: "“{id}”的服务器出错了。{cause}" },
  "extension.missing_tool": {
    en: 'The manifest names the tool "{name}", but the server has only: {names}.',
    zh: "清单里写了工具“{name}”，但服务器只有：{names}。",
  },
  "extension.stray_readback": {
    en: 'The readback of "{tool}" uses "{name}", which is not its argument.',
    zh: "“{tool}”的回读用到了“{name}”，但它没有这个参数。",
  },
  "extension.not_bound": { en: 'The goal has no capability "{capability}".', zh: "这个目标没有能力“{capability}”。" },
  "extension.no_receipt": { en: 'The goal has no receipt "{receipt}".', zh: "这个目标没有回执“{receipt}”。" },

  "mcp.wrong_form": { en: "{path} is not of the form {form}.", zh: "{path} 的格式应为 {form}。" },
  "mcp.connection_failed": { en: "The connection to {host} failed: {cause}.", zh: "连接 {host} 失败：{cause}。" },
  "mcp.answered": { en: "{host} answered {status}.", zh: "{host} 返回了 {status}。" },
  "mcp.needs_token": { en: "Give it a valid token in its headers.", zh: "请在请求头里提供有效的令牌。" },
  "mcp.needs_sign_in": {
    en: "It wants a token in its headers, or you to sign in, under MCP servers in the window's settings or with: longhaul mcp-servers login {name}",
    zh: "它要求登录，或在请求头里提供令牌。可以在设置的“MCP 服务器”里登录，或运行：longhaul mcp-servers login {name}",
  },
  "mcp.needs_scope": {
    en: 'The sign-in does not cover this. Add "{words}" to oauth.scope in its entry, and sign in again.',
    zh: "当前的登录没有这项权限。请把“{words}”加到它的 oauth.scope 里，然后重新登录。",
  },
  "mcp.tool_refused": {
    en: "The model's service refused the tool {name}, so this turn goes on without it. {cause}",
    zh: "模型服务拒绝了工具 {name}，这一轮将不带它继续。{cause}",
  },
  "mcp.renewal_failed": { en: "The sign-in could not be renewed. {cause}", zh: "登录未能续期。{cause}" },
  "mcp.takes_no_sign_in": {
    en: "{name} takes no sign-in. That needs a url, no Authorization header, and oauth not set to false.",
    zh: "{name} 不使用登录。登录需要配置 url，没有 Authorization 请求头，且 oauth 不为 false。",
  },
  "mcp.sign_in_failed": { en: 'Could not sign in to "{name}". {cause}', zh: "未能登录“{name}”。{cause}" },
  "mcp.sign_in_denied": { en: "It was not allowed: {words}", zh: "授权被拒绝：{words}" },
  "mcp.sign_in_stopped": { en: "It was cancelled.", zh: "登录已取消。" },
  "mcp.sign_in_late": {
    en: "The browser did not come back within {count} minutes.",
    zh: "浏览器在 {count} 分钟内没有返回。",
  },
  "mcp.unsafe_sign_in": {
    en: "It would go through {address}. Only https is used, and this computer only for a server that runs on it.",
    zh: "登录要经过 {address}。Longhaul 只使用 https；只有本机上的服务器才能使用本机地址。",
  },
  "mcp.cannot_register": {
    en: "Longhaul could not register with it. Give its entry an oauth.clientId, or a token in its headers. {cause}",
    zh: "Longhaul 未能向它注册。请在它的配置里填写 oauth.clientId，或在请求头里提供令牌。{cause}",
  },
  "mcp.no_callback": {
    en: "The port for the browser to come back to could not be opened. {cause}",
    zh: "无法打开供浏览器返回的端口。{cause}",
  },
  "mcp.cannot_start": {
    en: "Its command could not be started: {words}. Name only the program in command, and the rest in args.",
    zh: "它的命令无法启动：{words}。命令里只写程序，其余内容请写在参数里。",
  },
  "mcp.exited": { en: "It exited ({status}).", zh: "它已退出（{status}）。" },
  "mcp.turned_off": { en: "It has been turned off.", zh: "它已被关闭。" },
  "mcp.failed": { en: 'The MCP server "{name}" failed. {cause}', zh: "MCP 服务器“{name}”出错了。{cause}" },
  "mcp.timeout": {
    en: "It did not answer within {count} s, and may still be at work.",
    zh: "它在 {count} 秒内没有响应，可能仍在处理。",
  },
  "mcp.too_many_tools": {
    en: "It lists more than {count} tools, which is the limit.",
    zh: "它列出的工具超过了 {count} 个的上限。",
  },
  "mcp.sse": {
    en: "The older SSE transport is not supported. Use its Streamable HTTP address.",
    zh: "不支持旧的 SSE 传输方式，请使用它的 Streamable HTTP 地址。",
  },
  "mcp.invalid_entry": { en: "Its entry is not valid: {issues}.", zh: "它的配置无效：{issues}。" },
  "mcp.needs_variable": {
    en: "It needs the variable {name}, which is not set or is kept from other programs.",
    zh: "它需要环境变量 {name}，但这个变量没有设置，或不允许传给其他程序。",
  },
  "mcp.answer_too_large": {
    en: "It sent an answer of over {size}, and was cut off. Ask for less.",
    zh: "它发来的回答超过了 {size}，已被中断。",
  },
  "mcp.flood": {
    en: "It sent over {count} lines in {seconds} seconds, and was cut off.",
    zh: "它发来的内容过多（{count} 行以上，用时不到 {seconds} 秒），已被中断。",
  },
  "mcp.untrusted": {
    en: "{path} lists MCP servers, which stay off until you trust it, under MCP servers in the window's settings or with: longhaul mcp-servers trust",
    zh: "{path} 列出了 MCP 服务器。在设置的“MCP 服务器”里信任它之后，这些服务器才会启动。",
  },
  "mcp.not_found": { en: "No MCP server is named {name}.", zh: "没有名为 {name} 的 MCP 服务器。" },
  "mcp.ended_silently": {
    en: "It ended without a word. Check its command and its cwd.",
    zh: "它没有任何输出就退出了。请检查它的命令和工作目录。",
  },
  "mcp.list_changed": {
    en: "{path} has changed since it was shown. Look at it again.",
    zh: "{path} 在显示之后又有改动，请重新查看。",
  },
  "mcp.name_taken": {
    en: "A server is already named {name}. Edit that one, or choose another name.",
    zh: "已经有名为 {name} 的服务器。请编辑它，或换一个名称。",
  },
  "mcp.invalid_server": { en: "The server is not valid: {issues}.", zh: "服务器的配置无效：{issues}。" },
  "mcp.no_saved_value": {
    en: "No value of {name} is saved for this name and address. Type it again.",
    zh: "这个名称和地址下没有保存 {name} 的值，请重新输入。",
  },
}));
