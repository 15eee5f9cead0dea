import { LARK_REPORTS } from "./reports-lark.ts";
import { PROGRAM_REPORTS } from "./reports-programs.ts";

// The engine reports in English, because the model, the terminal and the ledgers get the same words. These are the
// sentences that a person can meet in the window, with their Chinese. A {blank} is carried over as it is, so that paths
// and a service's own words stay exact; only {cause} is translated in turn. A test fails if the source rewords one.

const MODEL = {
  "No key is set for this address.": "这个地址还没有设置密钥。",
  "{service} closed a connection that had been kept open.": "{service} 关闭了一条保持着的连接。",
  "The model's service refused the API key. Check the key, and that it belongs to this base URL.":
    "请检查密钥是否正确，以及它是否属于这个接口地址。",
  "The service has no such model at this address. Check the model's name and the base URL.":
    "这个地址上没有该模型，请检查模型名称和接口地址。",
  "The request did not reach the model. Check the base URL and the proxy's user name and password.":
    "请求没有到达模型，请检查接口地址，以及代理的用户名和密码。",
  "The quota or balance for this model is used up. Wait for its reset, add to it, or choose another model.":
    "可以等额度重置、充值，或换一个模型。",
  "The model's service is limiting the rate of requests.": "模型服务限制了请求频率。",
  "The model's service is failing or overloaded.": "模型服务出现故障或负载过高。",
  "The request is larger than the model's context window.": "请求超出了模型的上下文窗口。",
  "The model's service wants its earlier reasoning sent back.": "模型服务要求回传之前的思考内容。",
  "The service's content filter refused the request.": "服务的内容过滤器拒绝了这次请求。",
  "The model's service refused the request.": "模型服务拒绝了这次请求。",
  "Try again after {time}.": "请在 {time} 之后重试。",
  "It redirects to {address}.": "它重定向到了 {address}。",
  "It said: {words}": "服务的原话：{words}",
  "Cannot reach {service}: {cause}.": "连不上 {service}：{cause}。",
  "The connection to {service} was lost: {cause}.": "与 {service} 的连接中断：{cause}。",
  "this computer was asleep": "这台电脑休眠了",
  "nothing came for {count} seconds": "{count} 秒没有收到任何数据",
  "the reply did not advance for {count} minutes": "回复已有 {count} 分钟没有进展",
  "The certificate of {service} is not trusted: {words}.": "{service} 的证书不受信任：{words}。",
  "If your network has its own certificate authority, name its file in NODE_EXTRA_CA_CERTS.":
    "如果你的网络有自己的证书颁发机构，请用 NODE_EXTRA_CA_CERTS 指定它的证书文件。",
  "{service} does not speak https. Check the base URL.": "{service} 不支持 https，请检查接口地址。",
  "The API key holds a line break or another character that no key has. Paste it again.":
    "API 密钥里有换行或其他不该出现的字符，请重新粘贴。",
  "The reply is not from a chat API. Check the base URL. It is: {words}":
    "回复不是来自对话接口，请检查接口地址。收到的内容：{words}",
  "The model's reply was empty.": "模型的回复是空的。",
  "The model's reply ended without saying that it was complete.": "模型的回复没有正常结束。",
  "Part of the model's reply was not valid JSON.": "模型的回复里有一部分不是有效的 JSON。",
  "The model sent a tool call without a name.": "模型发来的工具调用没有名称。",
  "The model's replies keep being cut off at its output limit. Raise max_tokens in the profile's options or, if its context window is full, lower contextCharLimit.":
    "模型的回复总是在输出上限处被截断，请在模型配置的 options 里调高 max_tokens；如果是上下文窗口已满，请调低 contextCharLimit。",
  "The request is too long for the model even with the history cut short.":
    "即使裁剪了历史，请求对这个模型来说仍然太长。",
  "the reply ended early": "回复提前结束了",
  "The model's reply is over the limit of 16 million characters.": "模型的回复超过了 1600 万个字符的上限。",
  "The reply reached the model's output limit {cause}.": "回复达到了模型的输出上限，{cause}。",
  "inside a tool call, so nothing was run": "工具调用没有写完，因此没有执行",
  "before it said anything": "还没来得及给出任何内容",
  "{address} gave no answer in {count} seconds.": "{address} 在 {count} 秒内没有回答。",
  "The proxy is not an http:// or https:// address. Set {variable} to one.":
    "代理不是 http:// 或 https:// 地址，请修改 {variable}。",
  "The turn was stopped.": "这一轮已停止。",
};

const SETUP = {
  "No model is set. {terminalAdvice}": "请在设置里添加一个模型。任何兼容 OpenAI Chat Completions 的服务都可以。",
  "{path} is not valid JSON at line {line}, column {column}.": "{path} 的第 {line} 行第 {column} 列不是有效的 JSON。",
  "Take out the comma after the last item.": "请去掉最后一项后面的逗号。",
  "JSON has no comments, so take this one out.": "JSON 不支持注释，请去掉这条注释。",
  "A comma is missing before this.": "这里前面少了一个逗号。",
  'JSON has no such word or sign. Text goes in straight double quotes ("), and punctuation is half-width.':
    "JSON 里没有这样的词或符号。文字要放在英文双引号里，标点要用半角。",
  "Mend it or move it away.": "请修正它，或把它移走。",
  "{path} is not valid: {words}": "{path} 的内容无效：{words}",
  'The keychain would not give the key "{name}" ({words}). Unlock it, or set the key again.':
    "无法从钥匙串读取密钥“{name}”（{words}）。请解锁钥匙串，或重新设置密钥。",
  '"{name}" is in use. Choose another model first.': "“{name}”正在使用中，请先换一个模型。",
  "Nothing answers at {address} ({words}). Start the server, or check the address.":
    "{address} 没有响应（{words}）。请启动服务，或检查地址。",
  "{address} lists its models only for a valid key.": "{address} 需要有效的密钥才会列出模型。",
  "{address} is not ready. It may still be loading its model.": "{address} 尚未就绪，可能还在加载模型。",
  "{address} does not list its models. Check the address, or type the model's name.":
    "{address} 不提供模型列表。请检查地址，或直接输入模型名称。",
  "The disk is full ({words}).": "磁盘已满（{words}）。",
  "The disk is read-only ({words}).": "磁盘是只读的（{words}）。",
  "Permission is denied ({words}).": "没有权限（{words}）。",
  "{path} cannot be written: it is open in another program, or protected. Close it first.":
    "无法写入 {path}：它正被其他程序打开，或受到保护。请先关闭它。",
  "{path} cannot be written.": "无法写入 {path}。",
  "Once that is mended, the session can go on.": "解决之后，会话可以继续。",
  "A colon is missing before this.": "这里前面少了一个冒号。",
  "A closing {sign} is missing.": "少了一个结尾的 {sign}。",
  "Write each {one} in a path as / or {two}.": "路径里的每个 {one} 都要写成 / 或 {two}。",
  '{path} chooses the profile "{name}" but does not have it. {terminalAdvice}':
    "{path} 选用了模型配置“{name}”，但其中没有这项配置。请在设置里选择一个模型。",
  'No profile is named "{name}". The saved ones are: {names}.': "没有名为“{name}”的模型配置。已保存的有：{names}。",
  "The profile is not valid: {words}.": "模型配置无效：{words}。",
  'LONGHAUL_BASE_URL must be an http:// or https:// address, not "{address}".':
    "LONGHAUL_BASE_URL 必须是 http:// 或 https:// 地址，而不是“{address}”。",
  "{variable} is not set, so the environment names no model. {terminalAdvice}":
    "环境变量 {variable} 没有设置。请把 LONGHAUL_BASE_URL 和 LONGHAUL_MODEL 都设上，或都去掉。",
  'The encoding "{name}" is not supported. Name one such as utf-8, gbk or big5.':
    "不支持编码“{name}”。请填写 utf-8、gbk、big5 之类的名称。",
  "{service} needs its address: {terminalAdvice}": "请填写 {service} 的地址。",
  "{service} needs a key. On the command line, pipe it in.": "请填写 {service} 的密钥。",
  "The search settings are not valid: {words}.": "搜索设置无效：{words}。",
  "The disk quota is used up ({words}).": "磁盘配额已用完（{words}）。",
  "The file has reached the size limit of this system ({words}).": "文件达到了本系统的大小上限（{words}）。",
  "The disk reported an error ({words}).": "磁盘报告了错误（{words}）。",
  "{path} was deleted while it was in use, so nothing more can be recorded.": "{path} 在使用中被删除，无法继续记录。",
  "{path} was written by a newer Longhaul. Upgrade to go on.": "{path} 是较新版本的 Longhaul 写的，请升级后继续。",
  "Cannot open {path}: {cause}. It was left as it is.": "无法打开 {path}：{cause}。文件保持原样。",
  "a newer Longhaul wrote it, so update this one": "它是较新版本的 Longhaul 写的，请先升级",
};

const INPUT = {
  "text: It is over 1,000,000 characters. Put long text in a file, and name the file.":
    "超过了 1,000,000 个字符。请把长文本存成文件，再引用这个文件。",
  "It is over 8 MB. Put long text in a file, and name the file.": "超过了 8 MB。请把长文本存成文件，再引用这个文件。",
  "That is not a PNG, JPEG, GIF or WebP image.": "这不是 PNG、JPEG、GIF 或 WebP 图片。",
  'Give the whole path, not "{path}".': "请输入完整路径，而不是“{path}”。",
  "The workspace {path} is not a folder.": "工作区 {path} 不存在，或不是文件夹。",
  "A session in {path} is at work. Stop it first.": "{path} 里有会话正在工作，请先停止它。",
  'There is no session "{id}". It may have been deleted.': "没有会话“{id}”，它可能已被删除。",
  "Session {id} is in use by another process ({pid}).": "会话 {id} 正被另一个进程（{pid}）使用。",
  "Wait for it, or start a new session.": "请等它结束，或新建一个会话。",
  "Stop that first.": "请先停止那个进程。",
  "Session {id} was made elsewhere. Adopt it before you fork it.": "会话 {id} 来自别处，请先接管再分叉。",
  "Session {id} was not made from this home folder, so it is read-only. {terminalAdvice}":
    "会话 {id} 来自别处。如果你信任它的历史，请先接管。",
  "This session was made elsewhere. Adopt it first.": "这个会话来自别处，请先接管。",
  "There is nothing to continue yet. Send a message.": "还没有可以继续的内容，请先发一条消息。",
  "Wait for the explanation on its way, or stop it.": "请等当前的解释完成，或停止它。",
  "Longhaul is closing. Continue when it is open again.": "Longhaul 正在退出，请在重新打开后继续。",
  "An image can be 5 MB at most. Make it smaller.": "图片最大 5 MB，请缩小后再试。",
  "The image {name} is not in this session's folder.": "图片 {name} 不在这个会话的文件夹里。",
  "The workspace {path} no longer exists.": "工作区 {path} 已不存在。",
  "{path} is not among the workspaces. Add it first.": "{path} 不在工作区列表里，请先添加。",
  "{path} links out of the workspace, so Longhaul will not use it. Remove the link.":
    "{path} 链接到了工作区之外，Longhaul 不会使用它。请删除这个链接。",
  "{path} is a link, so Longhaul will not open this session.": "{path} 是一个链接，Longhaul 不会打开这个会话。",
  "This session is read-only. Adopt it first.": "这个会话是只读的，请先接管。",
  "A turn is already running in this session.": "这个会话里已有一轮在运行。",
  "The skill {name} cannot be used: {cause}.": "无法使用技能 {name}：{cause}。",
  "There is no message {id}.": "没有消息 {id}。",
  "No record has the id {id}.": "没有 ID 为 {id} 的记录。",
  "No request is recorded for {id}.": "{id} 没有请求记录。",
  "No request led to {id}. Choose an answer or a tool's result.": "{id} 不是由请求产生的。请选择一条回答或工具结果。",
};

const UNDO = {
  "A turn is running. Stop it or wait, then undo.": "有一轮正在运行。请先停止或等它结束，再撤销。",
  "A turn or an undo is still running in this session. Stop it or wait, then undo.":
    "这个会话里还有一轮或一次撤销正在进行。请先停止或等它结束，再撤销。",
  "Turn {id} has no checkpoint here. Old ones are removed as the store fills.":
    "轮次 {id} 在这里没有检查点。存储空间快满时，较早的检查点会被清除。",
  "There is no change to {path} to undo.": "{path} 没有可以撤销的改动。",
  "Its saved copy is damaged.": "保存的副本已损坏。",
  "The turn's last checkpoint failed, so undo may report conflicts.":
    "这一轮最后的检查点没能保存，撤销时可能会报告冲突。",
  "It changed during the undo.": "它在撤销过程中被改动了。",
  "Its folder changed during the undo.": "它所在的文件夹在撤销过程中被改动了。",
  "No change to {path} is on record.": "没有 {path} 的改动记录。",
  "{path} holds over {count} files, more than undo can cover. {modelAdvice}":
    "{path} 里的文件超过 {count} 个，超出了撤销能覆盖的范围。请选一个小一些的文件夹作为工作区。",
};

const WARNINGS = {
  "The service counted far fewer tokens than were sent, so it may be dropping the start of the conversation. Give the model a larger context window, or lower contextCharLimit.":
    "服务统计的 token 远少于实际发送的，它可能丢掉了对话的开头。请加大模型的上下文窗口，或调低 contextCharLimit。",
  "The model refused a request with an image, so it is sent without.": "模型拒绝了带图片的请求，已去掉图片重新发送。",
  "Skipped {count} damaged {records} in {path}. All the others are whole.":
    "已跳过 {path} 里 {count} 条损坏的记录，其余记录完好。",
  "Subagent {id} is suspended: {cause}": "子代理 {id} 已挂起：{cause}",
  "The subagents cannot resume.": "子代理无法恢复运行。",
  "The skill {name} is skipped: {cause}": "已跳过技能 {name}：{cause}",
  "{path} is refused: {cause}.": "没有采用 {path}：{cause}。",
  "it is not a file": "它不是文件",
  "it is larger than {count} KB": "它超过了 {count} KB",
  "it has no SKILL.md": "缺少 SKILL.md",
  "its SKILL.md is refused: {cause}": "没有采用 SKILL.md：{cause}",
  "its SKILL.md does not begin with front matter between two --- lines": "SKILL.md 的开头缺少两行 --- 之间的元信息",
  "its front matter is not valid: {words}": "元信息无效：{words}",
  "its front matter is not YAML ({words}). Quote any value that holds {signs}":
    "元信息不是有效的 YAML（{words}）。含有 {signs} 的值要加引号",
  "its name must be up to 64 letters, digits, - and _": "名称最多 64 个字符，只能用字母、数字、- 和 _",
  "another skill beside it is also named {name}": "同一位置还有一个技能也叫 {name}",
};

const GOALS = {
  "The check passed, but its script was written after the check was set.":
    "检查通过了，但它的脚本是在设定检查之后才写的。",
  "The check passed, but files that can decide it were added or changed: {paths}.":
    "检查通过了，但新增或改动了能左右检查结果的文件：{paths}。",
  "The check {cause}.": "检查{cause}。",
  'Accept "{todo}"?': "要验收“{todo}”吗？",
  "failed with exit code {code}": "未通过，退出码为 {code}",
  "did not end within {count} minutes": "在 {count} 分钟内没有结束",
  "could not start: it is not a valid shell line": "无法启动：它不是有效的 shell 命令",
  "could not start: a program that it names is missing or cannot be run": "无法启动：它要用的程序不存在或无法运行",
  "Mend it or change it, then try again: {check}": "请修正或更换它，再重试：{check}",
  "Protected files were changed, and are restored: {paths}": "受保护的文件被改动，现已恢复：{paths}",
  "Files outside the write scope were changed, and are restored: {paths}":
    "写入范围之外的文件被改动，现已恢复：{paths}",
  "Protected files changed while no attempt was open: {paths}. Go on with them as they are?":
    "受保护的文件在两次尝试之间被改动：{paths}。要按现状继续吗？",
  "It was interrupted.": "这次尝试被中断了。",
  "The runtime failed ({code}).": "运行时出错（{code}）。",
  "The turn reached its limit of {count} steps.": "这一轮达到了 {count} 步的上限。",
  "The turn kept repeating {tools}.": "这一轮一直在重复调用 {tools}。",
  "The attached agent was silent for {count} minutes.": "挂接的智能体已有 {count} 分钟没有动静。",
  "The agent reported progress but changed nothing.": "智能体报告有进展，但没有做任何改动。",
  "The agent says that it is done. There is no check, so it needs a review.":
    "智能体自称已完成。没有检查把关，所以需要你验收。",
  "The agent has prepared a draft, and pressed no button. Look it over in its window.":
    "智能体已备好草稿，没有按任何按钮。请到那个窗口里查看。",
  "The person sent the work back.": "你退回了这项工作。",
  "The goal cannot go on ({code}). Try again once the cause is mended?":
    "目标无法继续（{code}）。解决原因之后要重试吗？",
  "Let {agent} change {paths}, outside its write scope?": "允许 {agent} 改动写入范围之外的 {paths} 吗？",
  "Allow one {tool} call beyond the grant ({reason})?": "允许一次超出授权的 {tool} 调用吗（{reason}）？",
  "Add this todo, proposed from Lark? {words}": "要添加这项来自飞书的待办吗？{words}",
  "The agent has a question.": "智能体有一个问题。",
  "The agent proposes a plan. What should it do?": "智能体提出了一个计划。要它怎么做？",
  'There is no goal "{id}". {terminalAdvice}': "没有目标“{id}”，它可能已被删除。",
  'The goal has no todo "{id}".': "这个目标没有待办“{id}”。",
  "The goal is already running, in process {pid}.": "这个目标已在进程 {pid} 中运行。",
  "Longhaul is closing. Start the goal when it is open again.": "Longhaul 正在退出，请在重新打开后启动目标。",
  "The goal {cause}. Read its terms and give the grant.": "这个目标{cause}。请阅读条款后授权。",
  "has no grant yet": "还没有授权",
  "was granted with a sandbox, and there is none now": "授权时有沙箱，而现在没有",
  "Only the sandbox can turn the network off, and there is none. See: longhaul doctor":
    "只有沙箱能关闭网络，而这里没有沙箱。详情请运行 longhaul doctor。",
  "The work has begun, so what is protected can no longer change.": "工作已经开始，受保护的范围不能再改。",
  "An attempt is under way. Stop the goal first.": "有一次尝试正在进行，请先停止目标。",
  'The todo "{id}" is done, and stays as it is.': "待办“{id}”已完成，不能再改。",
  "The todos depend on each other in a cycle: {cycle}.": "待办之间形成了循环依赖：{cycle}。",
  'Two agents have the id "{id}".': "有两个智能体都叫“{id}”。",
  "A monitor needs a check.": "监控项需要一项检查。",
  'That is not the check proposed for "{id}".': "这不是为“{id}”提议的那项检查。",
  "Over {count} files {cause}, too many to keep copies of.": "{cause}的文件超过 {count} 个，无法全部留存副本。",
  "are protected": "受保护",
  "lie outside the write scope": "写入范围之外",
  'The profile "{name}" is not set. Set it again, or rebind the agent.':
    "模型配置“{name}”不存在。请重新添加，或重新绑定智能体。",
  'The agent is bound to {model}, but the profile "{name}" now names {cause}. Change it back, or rebind the agent.':
    "智能体绑定的是 {model}，但模型配置“{name}”现在指向{cause}。请改回去，或重新绑定智能体。",
  "another address": "另一个地址",
  "the model {model}": "模型 {model}",
};

const RULES = {
  '"{rule}" cannot be a rule. {cause}': "“{rule}”不能作为规则。{cause}",
  'Give the start of a command, such as "npm test".': "请填写命令的开头，例如“npm test”。",
  "A quote is not closed.": "有引号没有闭合。",
  "A rule is the start of one command. Make a rule for each.": "一条规则只能是一条命令的开头，请为每条命令各建一条。",
  "Leave out the *: a rule already admits whatever arguments follow it.": "请去掉 *：规则本来就允许后面跟任何参数。",
  "Start with the program, not with a variable.": "请以程序名开头，不要以变量开头。",
  "There is no such folder.": "没有这个文件夹。",
  "{path} is not a folder.": "{path} 不存在，或不是文件夹。",
  "{path} is a whole disk. Add the folders that the work needs.": "{path} 是整个磁盘，请只添加工作需要的文件夹。",
};

export const CHINESE_REPORTS: Record<string, string> = {
  ...MODEL,
  ...SETUP,
  ...INPUT,
  ...UNDO,
  ...WARNINGS,
  ...GOALS,
  ...RULES,
  ...LARK_REPORTS,
  ...PROGRAM_REPORTS,
};
