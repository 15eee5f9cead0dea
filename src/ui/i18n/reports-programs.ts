// Reports about the other programs that Longhaul starts or attaches to.

const RUNTIMES = {
  "{name} is not installed.": "{name} 尚未安装。",
  "{name} is installed, but Longhaul works only with {version}.": "已安装的是 {name}，但 Longhaul 只支持 {version}。",
  "Run: longhaul {command}": "请运行：longhaul {command}",
  "{name} needs Node {oldest} or newer, and this is Node {version}. Install a newer Node and put it first on PATH.":
    "{name} 需要 Node {oldest} 或更新的版本，当前是 {version}。请安装较新的 Node，并把它放在 PATH 的最前面。",
  "{name} is already being installed. Wait for that to end.": "{name} 正在安装，请等它结束。",
  "npm could not install {name} (exit {code}).": "npm 没能安装 {name}（退出码 {code}）。",
  "Installing a runtime needs npm on PATH. It comes with Node.": "安装运行时需要 PATH 里有 npm，它随 Node 一起提供。",
  "{name} did not start in a minute.": "{name} 在一分钟内没有启动。",
  "{name} chose the model {model}, not the profile's.": "{name} 选用了模型 {model}，而不是配置里的模型。",
  "{name}'s record of this session is missing from {path}. Restore it, or fork the session to go on from Longhaul's own record.":
    "{path} 里缺少 {name} 对这个会话的记录。请恢复它，或分叉会话，从 Longhaul 自己的记录继续。",
  "{name} ended unexpectedly (exit {code}).": "{name} 意外退出（退出码 {code}）。",
  "{name} came to rest without asking the model.": "{name} 没有请求模型就停下了。",
  "{name} did not follow the model's reply.": "{name} 没有按模型的回复执行。",
};

const ATTACHED = {
  "No running Codex answers ({words}). Start codex, or codex app-server --listen unix://, and try again.":
    "没有正在运行的 Codex 响应（{words}）。请启动 codex 或 codex app-server --listen unix:// 后重试。",
  "Codex's socket belongs to another user. Start Codex under your own account.":
    "Codex 的套接字属于其他用户。请用你自己的账户启动 Codex。",
  "The connection to Codex was lost.": "与 Codex 的连接中断了。",
  "Codex has ended, or its connection was lost.": "Codex 已退出，或连接已中断。",
  "The shared Codex server has ended.": "共用的 Codex 服务已退出。",
  "Codex refused {method}: {words}": "Codex 拒绝了 {method}：{words}",
  "Codex did not take the message from its queue.": "Codex 没有从队列里取走这条消息。",
  "The thread is not open in Codex. Open it there, and Longhaul will find it again.":
    "这个对话没有在 Codex 里打开。在那里打开后，Longhaul 会重新找到它。",
  "No Codex has the thread open. Open it there again.": "没有 Codex 打开着这个对话，请在那里重新打开。",
  "No running Codex has that thread open. Look for threads again.": "没有正在运行的 Codex 打开着那个对话，请重新查找。",
  "That thread is already attached to an agent.": "那个对话已经挂接到一个智能体。",
  "That session is attached to another agent.": "那个会话已挂接到另一个智能体。",
  '"{agent}" is attached.': "“{agent}”已挂接。",
  "Detach it first.": "请先解除挂接。",
  "That thread works in another folder than the goal's workspace.": "那个对话所在的文件夹不是目标的工作区。",
  "The thread no longer works in the goal's workspace.": "这个对话已不在目标的工作区里工作。",
  "That thread has had no turn yet. Send it one message in Codex first.":
    "那个对话还是空的，请先在 Codex 里给它发一条消息。",
  "The agent's session is no longer attached.": "智能体的会话已解除挂接。",
  "The worker did not complete its claim in time.": "对方没有按时完成它领取的消息。",
  "The host is not connected, so it cannot {cause}.": "宿主没有连接，无法{cause}。",
  "be steered. Queue the message instead": "插话，请改为排队发送",
  "be interrupted from here": "从这里中断",
  "{count} messages already wait for this agent. Send it when one is done.":
    "已有 {count} 条消息在等这个智能体，请等其中一条处理完再发送。",
  "{count} message(s) were never answered. Dead-letter them to detach.":
    "还有 {count} 条消息没有得到回复。把它们转为死信之后才能解除挂接。",
  '"{agent}" works in another program. Attach a session to it, or rebind it.':
    "“{agent}”在另一个程序里工作。请给它挂接一个会话，或重新绑定。",
};

const MCP = {
  'The MCP server "{name}" failed.': "MCP 服务器“{name}”出错了。",
  "It did not answer within {count} s, and may still be at work.": "它在 {count} 秒内没有响应，可能仍在处理。",
  "Its command could not be started: {words}. Name only the program in command, and the rest in args.":
    "它的命令无法启动：{words}。命令里只写程序，其余内容请写在参数里。",
  "It ended without a word. Check its command and its cwd.": "它没有任何输出就退出了。请检查它的命令和工作目录。",
  "It lists more than {count} tools, which is the limit.": "它列出的工具超过了 {count} 个的上限。",
  "It needs the variable {name}, which is not set or is kept from other programs.":
    "它需要环境变量 {name}，但这个变量没有设置，或不允许传给其他程序。",
  "The older SSE transport is not supported. Use its Streamable HTTP address.":
    "不支持旧的 SSE 传输方式，请使用它的 Streamable HTTP 地址。",
  "{host} answered {status}.": "{host} 返回了 {status}。",
  "Give it a token in its headers; signing in with OAuth is not supported.":
    "请在请求头里提供令牌；不支持 OAuth 登录。",
  "{path} lists MCP servers, which stay off until you trust it, {terminalAdvice}":
    "{path} 列出了 MCP 服务器。在设置的“MCP 服务器”里信任它之后，这些服务器才会启动。",
  "{path} is not of the form {form}.": "{path} 的格式应为 {form}。",
  "{path} has changed since it was shown. Look at it again.": "{path} 在显示之后又有改动，请重新查看。",
  "A server is already named {name}. Edit that one, or choose another name.":
    "已经有名为 {name} 的服务器。请编辑它，或换一个名称。",
  "No value of {name} is saved for this name and address. Type it again.":
    "这个名称和地址下没有保存 {name} 的值，请重新输入。",
};

const EXTENSIONS = {
  "There is no {folder}longhaul-extension.json.": "找不到 {folder}longhaul-extension.json。",
  'The id "{id}" belongs to Longhaul\'s own extension.': "ID“{id}”属于 Longhaul 自带的扩展。",
  "{path} holds over {count} files or {size} MB.": "{path} 超过了 {count} 个文件或 {size} MB。",
  'The server of "{id}" failed.': "“{id}”的服务器出错了。",
  'The manifest names the tool "{name}", but the server has only: {names}.':
    "清单里写了工具“{name}”，但服务器只有：{names}。",
  'The readback of "{tool}" uses "{name}", which is not its argument.':
    "“{tool}”的回读用到了“{name}”，但它没有这个参数。",
  'The {what} of "{id}" are no longer those of revision {revision}. The user must install it again, and bind the new revision.':
    "“{id}”已与版本 {revision} 不一致。请重新安装，再绑定新的版本。",
  '"{id}" is at revision {now}, not {revision}.': "“{id}”现在的版本是 {now}，而不是 {revision}。",
  "Computer use needs {library}, built for this system. Install Longhaul again with its optional dependencies.":
    "电脑操作需要适用于本系统的 {library}。请连同可选依赖重新安装 Longhaul。",
  "Computer use is off.": "电脑操作已关闭。",
  "The desktop cannot be read: {words}": "无法读取桌面：{words}",
  "The terms have changed since they were shown. Look at them again.": "条款在显示之后又有变化，请重新查看。",
  'The goal has {capability} from "{id}", and an API is preferred.':
    "这个目标已有来自“{id}”的 {capability}，应优先使用 API。",
  '"{name}" reaches {application} through an API. Bind its "{id}" instead.':
    "“{name}”可以通过 API 访问 {application}，请改为绑定它的“{id}”。",
  "No agent of that goal is using a window.": "那个目标没有智能体在操作窗口。",
  "The session holds text from a window, meant for its model alone. Start a new one.":
    "这个会话里有来自窗口的文字，只能交给它原来的模型。请新建一个会话。",
};

export const PROGRAM_REPORTS = { ...RUNTIMES, ...ATTACHED, ...MCP, ...EXTENSIONS };
