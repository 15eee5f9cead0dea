import { defineTexts } from "./define.ts";

export const GOAL_TEXTS = defineTexts(() => ({
  "goal.more_paths": { en: "{first} and {count} more", zh: "{first} 以及另外 {count} 个" },
  "goal.sandbox_gone": {
    en: "The goal was granted with a sandbox, and there is none now. Read its terms and give the grant.",
    zh: "这个目标授权时有沙箱，而现在没有。请阅读条款后授权。",
  },
  "goal.not_granted": {
    en: "The goal has no grant yet. Read its terms and give the grant.",
    zh: "这个目标还没有授权。请阅读条款后授权。",
  },
  "goal.too_many_protected": {
    en: "Over {count} files are protected, too many to keep copies of.",
    zh: "受保护的文件超过 {count} 个，无法全部留存副本。",
  },
  "goal.too_many_outside": {
    en: "Over {count} files lie outside the write scope, too many to keep copies of.",
    zh: "写入范围之外的文件超过 {count} 个，无法全部留存副本。",
  },
  "goal.not_restored": { en: "{path} could not be restored: {cause}", zh: "无法还原 {path}：{cause}" },
  "goal.name_agent": { en: "Name the agent: {agents}.", zh: "请指定智能体：{agents}。" },
  "goal.hosts_need_linux": {
    en: "A list of hosts can be enforced only on Linux. Set the network to on or off.",
    zh: "只有在 Linux 上才能按主机列表限制网络。请将网络设为开启或关闭。",
  },
  "goal.hosts_need_sandbox": {
    en: "Only the sandbox can hold commands to a list of hosts, and there is none. See: longhaul doctor",
    zh: "只有沙箱能按主机列表限制命令，而这里没有沙箱。详情请运行 longhaul doctor。",
  },
  "goal.no_private_network": {
    en: "A list of hosts needs a private network, and bubblewrap and util-linux's nsenter could not make one: {cause}",
    zh: "主机列表需要独立的网络，但 bubblewrap 和 util-linux 的 nsenter 未能创建：{cause}",
  },
  "goal.network_needs_sandbox": {
    en: "Only the sandbox can turn the network off, and there is none. See: longhaul doctor",
    zh: "只有沙箱能关闭网络，而这里没有沙箱。详情请运行 longhaul doctor。",
  },
  "goal.no_evidence": { en: "The goal has no evidence {id}.", zh: "这个目标没有证据 {id}。" },
  "goal.agent_id_taken": { en: 'Two agents have the id "{id}".', zh: "有两个智能体都叫“{id}”。" },
  "goal.monitor_needs_check": { en: "A monitor needs a check.", zh: "监控项需要一项检查。" },
  "goal.no_monitor": { en: 'The todo "{id}" is no monitor.', zh: "待办“{id}”不是监控项。" },
  "goal.todo_done": { en: 'The todo "{id}" is done, and stays as it is.', zh: "待办“{id}”已完成，不能再改。" },
  "goal.attempt_running": {
    en: "An attempt is under way. Stop the goal first.",
    zh: "有一次尝试正在进行，请先停止目标。",
  },
  "goal.attempt_closed": {
    en: "This attempt has been closed or taken over, so its result is not recorded.",
    zh: "这次尝试已结束或已被接手，因此没有记录它的结果。",
  },
  "goal.not_found": {
    en: 'There is no goal "{id}". List them with: longhaul goal list',
    zh: "没有目标“{id}”，它可能已被删除。",
  },
  "goal.no_todo": { en: 'The goal has no todo "{id}".', zh: "这个目标没有待办“{id}”。" },
  "goal.todo_id_taken": { en: 'Two todos have the id "{id}".', zh: "有两项待办的 ID 都是“{id}”。" },
  "goal.monitor_incomplete": {
    en: 'The monitor "{id}" needs both every_minutes and a check.',
    zh: "监控项“{id}”需要同时有间隔时间和检查。",
  },
  "goal.no_agent": {
    en: 'The goal has no agent "{agent}". Its agents are: {agents}.',
    zh: "这个目标没有智能体“{agent}”。现有的智能体：{agents}。",
  },
  "goal.unknown_dependency": {
    en: 'The todo "{todo}" depends on "{id}", which is no todo\'s id.',
    zh: "待办“{todo}”依赖“{id}”，但没有这项待办。",
  },
  "goal.cycle": { en: "The todos depend on each other in a cycle: {cycle}.", zh: "待办之间形成了循环依赖：{cycle}。" },
  "goal.already_running": {
    en: "The goal is already running, in process {pid}.",
    zh: "这个目标已在进程 {pid} 中运行。",
  },
  "goal.closing": {
    en: "Longhaul is closing. Start the goal when it is open again.",
    zh: "Longhaul 正在退出，请在重新打开后启动目标。",
  },
  "goal.profile_gone": {
    en: 'The profile "{name}" is not set. Set it again, or rebind the agent.',
    zh: "模型配置“{name}”不存在。请重新添加，或重新绑定智能体。",
  },
  "goal.another_address": { en: "another address", zh: "另一个地址" },
  "goal.another_model": { en: "the model {model}", zh: "模型 {model}" },
  "goal.profile_changed": {
    en: 'The agent is bound to {model}, but the profile "{name}" now names {cause}. Change it back, or rebind the agent.',
    zh: "智能体绑定的是 {model}，但模型配置“{name}”现在指向{cause}。请改回去，或重新绑定智能体。",
  },
  "goal.how_to_rebind": {
    en: 'Rebind it above its conversation, or with: longhaul goal rebind {id} --agent "{agent}"',
    zh: '可以在它的对话上方重新绑定，或运行：longhaul goal rebind {id} --agent "{agent}"',
  },
  "goal.none_proposed": { en: 'No check is proposed for "{id}".', zh: "没有为“{id}”提议的检查。" },
  "goal.session_gone": {
    en: 'The session of the agent "{agent}" was deleted. Its work is kept. Give it a new session above its conversation, or with: longhaul goal rebind {id} --agent "{agent}" --new-session',
    zh: '智能体“{agent}”的会话已被删除，它的成果还在。请在它的对话上方重新绑定并开始新会话，或运行：longhaul goal rebind {id} --agent "{agent}" --new-session',
  },
  "goal.other_currency": {
    en: "The goal's money is counted in {currency}, but {model} is priced in {other}. Rebind the agent, or lift the limit.",
    zh: "这个目标的费用以 {currency} 计，而 {model} 以 {other} 计价。请重新绑定智能体，或取消费用上限。",
  },
  "goal.other_check": { en: 'That is not the check proposed for "{id}".', zh: "这不是为“{id}”提议的那项检查。" },

  "place.attached": {
    en: "It has an attached agent, which sees only the folder.",
    zh: "它有挂接的智能体，而后者只能看到这个文件夹。",
  },
  "place.monitor": {
    en: "It has a monitor, which watches the folder itself.",
    zh: "它有监控项，而监控的正是这个文件夹。",
  },
  "place.tied_check": {
    en: "A check names the folder's own path, and no copy can be shown there. Use a relative path to work in lanes.",
    zh: "有检查写明了这个文件夹的绝对路径，而副本无法出现在那里。改用相对路径就能在副本中工作。",
  },
  "place.under_way": { en: "Its work began there.", zh: "它的工作是在这个文件夹里开始的。" },
  "place.apply_first": {
    en: "That makes the goal work in the folder itself, which lacks its work so far. First: longhaul goal apply {id}",
    zh: "这会让目标直接在文件夹里工作，而文件夹里还没有它已完成的成果。请先运行：longhaul goal apply {id}",
  },
  "place.cannot_deliver": {
    en: '"deliver": "{deliver}" leaves the folder alone, but this goal must work in it. {why}',
    zh: '"deliver": "{deliver}" 不会改动文件夹，但这个目标必须直接在文件夹里工作。{why}',
  },
  "place.needs_git": {
    en: '"deliver": "branch" needs a git repository, and the folder is in none.',
    zh: '"deliver": "branch" 需要 git 仓库，而这个文件夹不在仓库里。',
  },
  "place.bypasses": {
    en: "MCP servers, extensions and commands that you let out of the sandbox still reach the folder itself.",
    zh: "MCP 服务器、扩展，以及你允许离开沙箱的命令，仍然会直接作用于这个文件夹。",
  },
  "place.bypasses_unsandboxed": {
    en: "MCP servers, extensions and commands that name its absolute path still reach the folder itself.",
    zh: "MCP 服务器、扩展，以及写明绝对路径的命令，仍然会直接作用于这个文件夹。",
  },
  "place.nothing_to_apply": {
    en: "This goal works in the folder itself, so there is nothing to apply.",
    zh: "这个目标直接在文件夹里工作，没有需要应用的内容。",
  },
  "place.chosen": { en: 'It has "isolate": false.', zh: '它设置了 "isolate": false。' },

  "delivery.applied": { en: "The work is in your folder.", zh: "成果已写入你的文件夹。" },
  "delivery.so_far": { en: "You applied the work so far.", zh: "你应用了目前的成果。" },
  "delivery.nothing": { en: "Every todo is done, and no file changed.", zh: "所有待办都已完成，没有文件被改动。" },
  "delivery.branch": { en: "The work is on the branch {branch}.", zh: "成果在分支 {branch} 上。" },
  "delivery.nested_commits": {
    en: "The agents' commits in {path} are on the branch {branch} there.",
    zh: "智能体在 {path} 里的提交在该仓库的分支 {branch} 上。",
  },
  "delivery.commits": {
    en: "The agents' own commits are on the branch {branch}.",
    zh: "智能体自己的提交在分支 {branch} 上。",
  },
  "delivery.apart": {
    en: "The work is kept apart, and your folder is as it was. To take it later: longhaul goal apply {id}",
    zh: "成果已单独保留，你的文件夹没有变动。以后要应用，请运行：longhaul goal apply {id}",
  },
  "delivery.kept_yours": {
    en: "These stay as you have them, with the goal's version beside them as *.{id}: {paths}.",
    zh: "这些文件保持你的版本，目标的版本以 *.{id} 为名放在旁边：{paths}。",
  },
  "delivery.made": {
    en: "The last check made {paths}. To take those too: longhaul goal apply {id}",
    zh: "最后一次检查生成了 {paths}。如果也需要，请运行：longhaul goal apply {id}",
  },
  "delivery.set_up": { en: "Dependencies were installed with: {line}", zh: "已用这条命令安装依赖：{line}" },
  "delivery.setup_failed": {
    en: "Dependencies changed, but could not be installed. Run this yourself: {line}",
    zh: "依赖有变化，但没能安装。请自己运行：{line}",
  },
  "delivery.undone": { en: "You undid the goal.", zh: "你撤销了这个目标。" },
  "delivery.turns_undone": { en: "You undid all of its turns.", zh: "你撤销了它的每一轮。" },
  "delivery.some_undone": {
    en: "You undid some of its work, and no check has run on what is left.",
    zh: "你撤销了它的部分成果，剩下的部分还没有经过检查。",
  },
  "delivery.redone": { en: "You brought back what was undone.", zh: "你恢复了被撤销的内容。" },
  "delivery.not_undone": {
    en: "These have changed since, and stay: {paths}.",
    zh: "这些文件后来又有改动，因此保留：{paths}。",
  },
  "delivery.review": { en: "The work is checked, and waits for your review.", zh: "成果已通过检查，等你过目。" },
  "delivery.other_branch": {
    en: "The goal began on {before}, and the folder is now on {now}.",
    zh: "目标开始时在 {before}，而文件夹现在在 {now}。",
  },
  "delivery.no_branch": { en: "no branch", zh: "（无分支）" },
  "delivery.conflict": {
    en: "The work conflicts with your edits to {paths}. Applying it keeps your version of those, and puts the goal's beside it.",
    zh: "成果与你对 {paths} 的修改冲突。应用时这些文件保持你的版本，目标的版本放在旁边。",
  },
  "delivery.check_fails": {
    en: "The work passes its checks alone, but not together with your later edits: {line}",
    zh: "成果单独能通过检查，但与你后来的修改合在一起就不能：{line}",
  },
  "delivery.keeps_changing": {
    en: "The files to be written keep changing in your folder. The work is safe; try again when they rest.",
    zh: "要写入的文件在你的文件夹里不断变化。成果没有丢失，请等它们不再变化时重试。",
  },
  "delivery.cannot_write": {
    en: "{path} could not be written: {cause} Nothing is lost, and the next try writes the rest.",
    zh: "无法写入 {path}：{cause}没有任何丢失，下次重试会写完其余部分。",
  },
  "delivery.no_such_file": { en: "The goal has not changed {path}.", zh: "这个目标没有改动 {path}。" },

  "gate.delivery": { en: "Apply it, keep it apart, or wait?", zh: "要应用、单独保留，还是再等等？" },
  "gate.review_all": { en: "{summary} Accept the goal's work?", zh: "{summary}要验收这个目标的成果吗？" },
  "gate.needs_choice": {
    en: "Answer with one of: apply, keep apart, wait.",
    zh: "请回答其中之一：apply（应用）、keep apart（单独保留）、wait（再等等）。",
  },
  "gate.no_choice": { en: "Only a delivery has these choices.", zh: "只有交付才有这些选项。" },
  "gate.action_outcome": {
    en: "The last action in the window may or may not have taken effect, and was not repeated. Look for yourself. Did it?",
    zh: "窗口里的最后一个操作可能已生效，也可能没有，因此没有重做。请亲自查看：它生效了吗？",
  },
  "gate.call_outcome": {
    en: "The call to {capability}/{operation} may or may not have taken effect, and was not repeated. Look for yourself. Did it?",
    zh: "对 {capability}/{operation} 的调用可能已生效，也可能没有，因此没有重做。请亲自查看：它生效了吗？",
  },
  "gate.taken_over": {
    en: "You took over the window. Hand it back to the agent?",
    zh: "你接管了窗口。要交还给智能体吗？",
  },
  "gate.screen_locked": {
    en: "The screen was locked, so the draft stopped. Go on?",
    zh: "屏幕已锁定，草稿因此停下。要继续吗？",
  },
  "gate.dialog": {
    en: "The application is showing a dialog, which the agent may not answer. Deal with it yourself. Then go on?",
    zh: "应用正在显示对话框，智能体不能回应它。请亲自处理，然后继续吗？",
  },
  "gate.window_busy": {
    en: "Another agent is using that window, or has a draft waiting in it. Try again once it is free?",
    zh: "另一个智能体正在使用那个窗口，或在那里留有草稿。等它空出来后重试吗？",
  },
  "gate.action_limit": {
    en: "The draft reached its limit of actions. Allow as many again?",
    zh: "草稿达到了操作次数的上限。要再允许同样多次吗？",
  },
  "gate.time_limit": {
    en: "The draft reached its limit of time. Allow as much again?",
    zh: "草稿达到了时间上限。要再允许同样长的时间吗？",
  },
  "gate.window_refuses": {
    en: "The window refused the agent {count} times in a row. Try again?",
    zh: "窗口连续 {count} 次拒绝了智能体。要重试吗？",
  },
  "gate.desktop_lost": { en: "The connection to the desktop was lost. Go on?", zh: "与桌面的连接中断了。要继续吗？" },
  "gate.window_closed": {
    en: "The window was closed, or its application ended. Open it again, and go on?",
    zh: "窗口已被关闭，或其应用已退出。重新打开后要继续吗？",
  },
  "gate.window_elsewhere": {
    en: "The window now shows another page or document. Go back to the one that you allowed, and go on?",
    zh: "窗口现在显示的是另一个页面或文档。切回你允许的那一个后要继续吗？",
  },
  "gate.draft_lost": {
    en: "At the end the window no longer showed what the agent had put there. Prepare the draft again?",
    zh: "结束时，窗口中已不是智能体填入的内容。要重新起草吗？",
  },
  "gate.stuck": {
    en: '"{todo}" still fails after replanning. {summary} Try again?',
    zh: "“{todo}”在重新规划之后仍然失败。{summary}要再试一次吗？",
  },
  "gate.fault": {
    en: "The goal cannot go on ({code}). Try again once the cause is mended?",
    zh: "目标无法继续（{code}）。解决原因之后要重试吗？",
  },
  "gate.review": { en: '{summary} Accept "{todo}"?', zh: "{summary}要验收“{todo}”吗？" },
  "gate.broken_check": {
    en: "{summary} Mend it or change it, then try again: {check}",
    zh: "{summary}请修正或更换它，再重试：{check}",
  },
  "gate.network": {
    en: "Let this goal reach {host}, which is not on its list of hosts?",
    zh: "允许此目标访问主机列表之外的 {host} 吗？",
  },
  "gate.protect": {
    en: "The agent wants to change {paths}, which you protect. Lift that protection?",
    zh: "智能体想改动受你保护的 {paths}。要解除这项保护吗？",
  },
  "gate.scope": {
    en: "Let {agent} change {paths}, outside its write scope?",
    zh: "允许 {agent} 改动写入范围之外的 {paths} 吗？",
  },
  "gate.not_found": { en: 'There is no gate "{id}".', zh: "没有待决事项“{id}”。" },
  "gate.needs_words": {
    en: "This gate is a question, so it needs an answer in words.",
    zh: "这是一个问题，需要用文字回答。",
  },
  "gate.private_question": { en: "The agent has a question.", zh: "智能体有一个问题。" },
  "gate.private_plan": {
    en: "The agent proposes a plan. What should it do?",
    zh: "智能体提出了一个计划。要它怎么做？",
  },
  "gate.budget": {
    en: "The budget of {limits} is used up. Add as much again?",
    zh: "预算（{limits}）已用完。要再追加同样多吗？",
  },
  "budget.one_attempt": { en: "1 attempt", zh: "1 次尝试" },
  "budget.attempts": { en: "{count} attempts", zh: "{count} 次尝试" },
  "budget.tokens": { en: "{count} tokens", zh: "{count} 个 token" },
  "budget.one_minute": { en: "1 minute", zh: "1 分钟" },
  "budget.minutes": { en: "{count} minutes", zh: "{count} 分钟" },
  "budget.and": { en: "{first} and {next}", zh: "{first}、{next}" },
  "gate.plan": { en: "The agent has made this plan, and waits for you.", zh: "智能体制定了这个计划，正在等你确认。" },
  "gate.replan": {
    en: 'The agent has split "{todo}" into these steps, and proposes checks.',
    zh: "智能体把“{todo}”拆成了这些步骤，并提议了检查。",
  },
  "gate.approval": { en: "Allow one call beyond the grant?", zh: "允许一次超出授权的调用吗？" },
  "gate.protected_changed": {
    en: "Protected files changed while no attempt was open: {paths}. Go on with them as they are?",
    zh: "受保护的文件在两次尝试之间被改动：{paths}。要按现状继续吗？",
  },
  "gate.proposal": { en: "Add this todo, proposed from Lark? {words}", zh: "要添加这项来自飞书的待办吗？{words}" },
  "gate.needs_yes_or_no": {
    en: "Say whether it took effect: {yes} or {no}.",
    zh: "请说明它是否已生效：{yes} 或 {no}。",
  },

  "check.passed": { en: "passed", zh: "通过了" },
  "check.invalid_line": {
    en: "could not start: it is not a valid shell line",
    zh: "无法启动：它不是有效的 shell 命令",
  },
  "check.timed_out": { en: "did not end within {count} minutes", zh: "在 {count} 分钟内没有结束" },
  "check.missing_program": {
    en: "could not start: a program that it names is missing or cannot be run",
    zh: "无法启动：它要用的程序不存在或无法运行",
  },
  "check.failed": { en: "failed with exit code {code}", zh: "未通过，退出码为 {code}" },
  "check.no_setup": {
    en: "could not run, because installing its dependencies {cause}",
    zh: "无法运行，因为依赖的安装{cause}",
  },
  "check.broke_goal": {
    en: "It is the goal's check, and it passed before this work: {line}",
    zh: "这是目标的检查，在这项工作之前它是通过的：{line}",
  },
  "check.no_longer": {
    en: "It is a todo's check, run again at the end ({line}).",
    zh: "这是某项待办的检查，在最后重新运行（{line}）。",
  },
  "check.ended": { en: "The check {cause}.", zh: "检查{cause}。" },
  "proof.check": { en: "It did not pass before the work.", zh: "在这项工作之前它没有通过。" },
  "proof.new_tests": { en: "The new tests fail on the old code.", zh: "新增的测试在旧代码上不通过。" },
  "doubt.passed_before": {
    en: "The check passed before too, and no new test fails on the old code, so it proves nothing ({line}).",
    zh: "检查在这项工作之前也是通过的，又没有新测试在旧代码上失败，所以它证明不了什么（{line}）。",
  },
  "doubt.passed_earlier": {
    en: "Earlier todos had already made the check pass, so it does not prove the todo {todo} ({line}).",
    zh: "先前的待办已经让检查通过，所以它证明不了待办 {todo}（{line}）。",
  },
  "doubt.unchanged": {
    en: "The todo {todo} has no check of its own, and nothing shows that the goal's check needs its work.",
    zh: "待办 {todo} 没有自己的检查，也没有什么能说明目标的检查离不开它的工作。",
  },
  "doubt.inferred": {
    en: "{path} counts as a test, since only tests use it. If it is part of your product, add !{path} to the goal's tests.",
    zh: "只有测试用到 {path}，所以它算作测试。如果它是产品的一部分，请把 !{path} 加入目标的测试列表。",
  },
  "doubt.installed": {
    en: "The check passed, but installed packages were changed, removed or shadowed: {paths}.",
    zh: "检查通过了，但这些已安装的包被改动、删除或遮蔽：{paths}。",
  },
  "doubt.tests": {
    en: "The check has passed only with the agent's changes to the tests: {paths}.",
    zh: "检查只在用了智能体改动过的测试时才通过：{paths}。",
  },
  "doubt.earlier_tests": {
    en: "The check has passed only with changes to tests that an earlier todo wrote: {paths}.",
    zh: "检查只在改动了先前待办所写的测试之后才通过：{paths}。",
  },
  "doubt.sent_back": {
    en: "The check passed, but tests whose changes were sent back are still changed: {paths}.",
    zh: "检查通过了，但这些测试的改动曾被退回，现在仍未还原：{paths}。",
  },
  "doubt.assertions": {
    en: "The check passed, but an assertion, or a function that gives tests their verdict, was removed or changed in: {paths}.",
    zh: "检查通过了，但这些文件里有断言或替测试下结论的函数被删除或改动：{paths}。",
  },
  "doubt.shadows": {
    en: "The check passed, but a new module may shadow a standard, required or installed one: {paths}.",
    zh: "检查通过了，但有新模块可能遮蔽了标准库或依赖里的同名模块：{paths}。",
  },
  "doubt.flaky": {
    en: "The check failed and then passed on the same files, so it is flaky, or depends on something outside them ({line}).",
    zh: "检查在同样的文件上先失败后通过，所以它不稳定，或者取决于文件之外的东西（{line}）。",
  },
  "doubt.untried": {
    en: "The check passed, but there is no record of it, or of its tests, from before the work ({line}).",
    zh: "检查通过了，但没有它或它的测试在这项工作之前的记录（{line}）。",
  },

  "evidence.accepted": { en: "The person accepted the work.", zh: "你验收了这项工作。" },
  "evidence.rejected": { en: "The person sent the work back.", zh: "你退回了这项工作。" },
  "evidence.tampered": {
    en: "Protected files were changed, and are restored: {paths}.",
    zh: "受保护的文件被改动，现已恢复：{paths}。",
  },
  "evidence.out_of_scope": {
    en: "Files outside the write scope were changed, and are restored: {paths}.",
    zh: "写入范围之外的文件被改动，现已恢复：{paths}。",
  },
  "evidence.conflict": {
    en: "Its changes to {paths} conflict with {others}, which landed first.",
    zh: "它对 {paths} 的改动与先合入的 {others} 冲突。",
  },
  "evidence.undiscarded": {
    en: "A git command discarded others' uncommitted work in {paths}, which is put back. Only a turn without such a command can revert it.",
    zh: "一条 git 命令丢弃了 {paths} 中别人未提交的工作，现已恢复。只有不含这类命令的一轮才能撤回它。",
  },
  "evidence.other_work": { en: "other work", zh: "其他工作" },
  "evidence.unresolved": { en: "The conflicts in {paths} are not resolved.", zh: "{paths} 里的冲突还没有解决。" },
  "evidence.lane_gone": {
    en: "The agent's copy of the folder was deleted during its turn. It starts again from where the turn began.",
    zh: "智能体的工作副本在这一轮中被删除了，它将从这一轮开始时的状态重做。",
  },
  "evidence.interrupted": { en: "It was interrupted.", zh: "这次尝试被中断了。" },
  "evidence.runtime_failed": { en: "The runtime failed ({code}).", zh: "运行时出错（{code}）。" },
  "evidence.asked": { en: "The agent needs the person.", zh: "智能体需要你处理。" },
  "evidence.planned": { en: "The agent planned {count} todo(s).", zh: "智能体规划了 {count} 项待办。" },
  "evidence.progress": {
    en: "The agent reported progress, which no check has verified.",
    zh: "智能体报告有进展，但还没有经过检查验证。",
  },
  "evidence.nothing_changed": {
    en: "The agent reported progress but changed nothing.",
    zh: "智能体报告有进展，但没有做任何改动。",
  },
  "evidence.drafted": {
    en: "The agent has prepared a draft, and pressed no button. Look it over in its window.",
    zh: "智能体已备好草稿，没有按任何按钮。请到那个窗口里查看。",
  },
  "evidence.all_done": { en: "Every todo is done.", zh: "所有待办都已完成。" },
  "evidence.reported": {
    en: "The agent says that it is done. A later check will decide.",
    zh: "智能体自称已完成，将由之后的检查来判定。",
  },
  "evidence.needs_review": {
    en: "The agent says that it is done. There is no check, so it needs a review.",
    zh: "智能体自称已完成。没有检查把关，所以需要你验收。",
  },
  "evidence.chat": {
    en: "The agent changed files in a chat. Every check runs again before the goal can finish.",
    zh: "智能体在对话中改动了文件。目标完成前，所有检查都会重新运行。",
  },
  "evidence.step_limit": { en: "The turn reached its limit of {count} steps.", zh: "这一轮达到了 {count} 步的上限。" },
  "evidence.repeating": { en: "The turn kept repeating {tools}.", zh: "这一轮一直在重复调用 {tools}。" },
  "evidence.silent": {
    en: "The attached agent was silent for {count} minutes.",
    zh: "挂接的智能体已有 {count} 分钟没有动静。",
  },
}));
