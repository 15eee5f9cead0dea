import { defineTexts } from "./define.ts";

export const SESSION_TEXTS = defineTexts(() => ({
  "session.skipped_record": {
    en: "Skipped 1 damaged record in {path}. All the others are whole.",
    zh: "已跳过 {path} 里 1 条损坏的记录，其余记录完好。",
  },
  "session.skipped_records": {
    en: "Skipped {count} damaged records in {path}. All the others are whole.",
    zh: "已跳过 {path} 里 {count} 条损坏的记录，其余记录完好。",
  },
  "session.locked": {
    en: "The session is in use by another process ({pid}). Stop that first.",
    zh: "会话正被另一个进程（{pid}）使用。请先停止那个进程。",
  },
  "session.adopt_before_fork": {
    en: "Session {id} was made elsewhere. Adopt it before you fork it.",
    zh: "会话 {id} 来自别处，请先接管再分叉。",
  },
  "session.no_message": { en: "There is no message {id}.", zh: "没有消息 {id}。" },
  "session.closed": { en: "The session is closed.", zh: "会话已关闭。" },
  "session.too_new": {
    en: "{path} was written by a newer Longhaul. Upgrade to go on.",
    zh: "{path} 是较新版本的 Longhaul 写的，请升级后继续。",
  },
  "session.folder_in_use": { en: "{folder} is in use.", zh: "{folder} 正在使用中。" },
  "session.is_link": {
    en: "{path} is a link, so Longhaul will not open this session.",
    zh: "{path} 是一个链接，Longhaul 不会打开这个会话。",
  },
  "session.in_use_stop_first": {
    en: "Session {id} is in use by another process ({pid}). Stop that first.",
    zh: "会话 {id} 正被另一个进程（{pid}）使用。请先停止那个进程。",
  },
  "session.foreign": {
    en: "Session {id} was not made from this home folder, so it is read-only. If you trust its history, adopt it: longhaul sessions adopt {id}",
    zh: "会话 {id} 来自别处。如果你信任它的历史，请先接管。",
  },
  "session.in_use": {
    en: "Session {id} is in use by another process ({pid}). Wait for it, or start a new session.",
    zh: "会话 {id} 正被另一个进程（{pid}）使用。请等它结束，或新建一个会话。",
  },
  "session.turn_stopped": { en: "The turn was stopped.", zh: "这一轮已停止。" },
  "session.turn_running": { en: "A turn is already running in this session.", zh: "这个会话里已有一轮在运行。" },
  "session.subagent_suspended": { en: "Subagent {id} is suspended: {cause}", zh: "子代理 {id} 已挂起：{cause}" },
  "session.not_a_turn_end": { en: "{id} is not the end of a turn.", zh: "{id} 不是一轮的结尾。" },
  "session.nothing_to_explain": { en: "Select some text, or ask a question.", zh: "请选中一段文字，或提一个问题。" },
  "session.made_elsewhere": {
    en: "This session was made elsewhere. Adopt it first.",
    zh: "这个会话来自别处，请先接管。",
  },
  "session.explanation_running": {
    en: "Wait for the explanation on its way, or stop it.",
    zh: "请等当前的解释完成，或停止它。",
  },
  "session.no_record": { en: "No record has the id {id}.", zh: "没有 ID 为 {id} 的记录。" },
  "session.no_request": { en: "No request is recorded for {id}.", zh: "{id} 没有请求记录。" },
  "session.no_request_behind": {
    en: "No request led to {id}. Choose an answer or a tool's result.",
    zh: "{id} 不是由请求产生的。请选择一条回答或工具结果。",
  },
  "session.not_found": {
    en: 'There is no session "{id}". It may have been deleted.',
    zh: "没有会话“{id}”，它可能已被删除。",
  },
  "session.nothing_to_continue": {
    en: "There is nothing to continue yet. Send a message.",
    zh: "还没有可以继续的内容，请先发一条消息。",
  },
  "session.subagents_cannot_resume": { en: "The subagents cannot resume. {cause}", zh: "子代理无法恢复运行。{cause}" },
  "session.closing": {
    en: "Longhaul is closing. Continue when it is open again.",
    zh: "Longhaul 正在退出，请在重新打开后继续。",
  },
  "session.read_only": { en: "This session is read-only. Adopt it first.", zh: "这个会话是只读的，请先接管。" },

  "skill.skipped": { en: "The skill {name} is skipped: {cause}", zh: "已跳过技能 {name}：{cause}" },
  "skill.file_refused": { en: "its file is refused: {cause}", zh: "没有采用它的文件：{cause}" },
  "skill.no_front_matter": {
    en: "its SKILL.md does not begin with front matter between two --- lines",
    zh: "SKILL.md 的开头缺少两行 --- 之间的元信息",
  },
  "skill.name_taken": { en: "another skill beside it is also named {name}", zh: "同一位置还有一个技能也叫 {name}" },
  "skill.no_file": { en: "it has no SKILL.md", zh: "缺少 SKILL.md" },
  "skill.invalid_front_matter": { en: "its front matter is not valid: {issues}", zh: "元信息无效：{issues}" },
  "skill.invalid_name": {
    en: "its name must be up to 64 letters, digits, - and _",
    zh: "名称最多 64 个字符，只能用字母、数字、- 和 _",
  },
  "skill.unusable": { en: "The skill {name} cannot be used: {cause}.", zh: "无法使用技能 {name}：{cause}。" },

  "undo.not_on_record": { en: "No change to {path} is on record.", zh: "没有 {path} 的改动记录。" },
  "undo.no_git": { en: "Git is not installed.", zh: "Git 尚未安装。" },
  "undo.copy_damaged": { en: "Its saved copy is damaged.", zh: "保存的副本已损坏。" },
  "undo.nothing_removed": {
    en: "No undo on record removed or replaced {path}.",
    zh: "记录中没有哪次撤销删除或替换过 {path}。",
  },
  "undo.file_changed": { en: "It changed during the undo.", zh: "它在撤销过程中被改动了。" },
  "undo.folder_changed": { en: "Its folder changed during the undo.", zh: "它所在的文件夹在撤销过程中被改动了。" },
  "undo.no_checkpoint": {
    en: "Turn {id} has no checkpoint here. Old ones are removed as the store fills.",
    zh: "轮次 {id} 在这里没有检查点。存储空间快满时，较早的检查点会被清除。",
  },
  "undo.no_turn": { en: 'Session {session} has no turn "{turn}".', zh: "会话 {session} 没有轮次“{turn}”。" },
  "undo.session_busy": {
    en: "A turn or an undo is still running in this session. Stop it or wait, then undo.",
    zh: "这个会话里还有一轮或一次撤销正在进行。请先停止或等它结束，再撤销。",
  },
  "undo.held_by_subagent": {
    en: "A subagent is still at work in the background: “{task}”. Stop it or wait, then undo.",
    zh: "有子代理仍在后台工作：“{task}”。请先停止它或等它结束，再撤销。",
  },
  "undo.needs_target": {
    en: "Name the turn or the file to undo. A hunk needs its file.",
    zh: "请指明要撤销的轮次或文件。撤销一处改动时需要指明文件。",
  },
  "undo.hunk_outdated": {
    en: "The diff of {path} has changed since it was shown, so nothing was undone. Look at it again.",
    zh: "{path} 的差异在显示之后有了变化，因此没有撤销任何内容。请重新查看。",
  },
  "undo.hunk_changed": {
    en: "These lines of {path} have changed since, so nothing was undone.",
    zh: "{path} 的这些行之后又被改动过，因此没有撤销任何内容。",
  },
  "undo.hunk_gone": { en: "{path} no longer holds this change.", zh: "{path} 中已经没有这处改动。" },
  "undo.hunk_encoding": {
    en: "The old lines cannot be put back exactly in the encoding that {path} has now. Undo the whole file.",
    zh: "以 {path} 现在的编码无法原样放回旧的行。请撤销整个文件。",
  },
  "undo.no_change": { en: "There is no change to {path} to undo.", zh: "{path} 没有可以撤销的改动。" },
  "undo.last_checkpoint_failed": {
    en: "The turn's last checkpoint failed, so undo may report conflicts. {cause}",
    zh: "这一轮最后的检查点没能保存，撤销时可能会报告冲突。{cause}",
  },
  "undo.turn_running": {
    en: "A turn is running. Stop it or wait, then undo.",
    zh: "有一轮正在运行。请先停止或等它结束，再撤销。",
  },

  "image.too_large": {
    en: "An image can be {size} MB at most. Make it smaller.",
    zh: "图片最大 {size} MB，请缩小后再试。",
  },
  "image.unknown_format": {
    en: "That is not a PNG, JPEG, GIF or WebP image.",
    zh: "这不是 PNG、JPEG、GIF 或 WebP 图片。",
  },
  "image.not_in_session": {
    en: "The image {name} is not in this session's folder.",
    zh: "图片 {name} 不在这个会话的文件夹里。",
  },

  "workspace.links_out": {
    en: "{path} links out of the workspace, so Longhaul will not use it. Remove the link.",
    zh: "{path} 链接到了工作区之外，Longhaul 不会使用它。请删除这个链接。",
  },
  "workspace.not_a_folder": { en: "The workspace {path} is not a folder.", zh: "工作区 {path} 不存在，或不是文件夹。" },
  "workspace.gone": { en: "The workspace {path} no longer exists.", zh: "工作区 {path} 已不存在。" },
  "workspace.no_temporary_folder": {
    en: "Temporary files cannot be kept in {places}. Set TMPDIR.",
    zh: "无法在 {places} 存放临时文件。请设置 TMPDIR。",
  },
  "workspace.at_work": {
    en: "A session in {path} is at work. Stop it first.",
    zh: "{path} 里有会话正在工作，请先停止它。",
  },
  "workspace.no_picker": { en: "Only the desktop window has a folder picker.", zh: "只有桌面窗口能打开文件夹选择器。" },
  "workspace.not_listed": {
    en: "{path} is not among the workspaces. Add it first.",
    zh: "{path} 不在工作区列表里，请先添加。",
  },
  "workspace.relative_path": { en: 'Give the whole path, not "{path}".', zh: "请输入完整路径，而不是“{path}”。" },
}));
