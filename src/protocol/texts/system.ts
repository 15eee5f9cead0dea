import { defineTexts } from "./define.ts";

export const SYSTEM_TEXTS = defineTexts(() => ({
  "disk.full": { en: "The disk is full ({words}).", zh: "磁盘已满（{words}）。" },
  "disk.quota": { en: "The disk quota is used up ({words}).", zh: "磁盘配额已用完（{words}）。" },
  "disk.file_too_large": {
    en: "The file has reached the size limit of this system ({words}).",
    zh: "文件达到了本系统的大小上限（{words}）。",
  },
  "disk.read_only": { en: "The disk is read-only ({words}).", zh: "磁盘是只读的（{words}）。" },
  "disk.denied": { en: "Permission is denied ({words}).", zh: "没有权限（{words}）。" },
  "disk.error": { en: "The disk reported an error ({words}).", zh: "磁盘报告了错误（{words}）。" },

  "input.field": { en: "{field}: {fault}", zh: "{field}：{fault}" },
  "input.issues": { en: "{first}; {next}", zh: "{first}；{next}" },
  "input.invalid": { en: "{issues}.", zh: "{issues}。" },
  "input.lark_id": {
    en: "Use the id that Lark gives, such as oc_1a2b for a chat, om_1a2b for a message or ou_1a2b for a person",
    zh: "请使用飞书给出的 ID：聊天形如 oc_1a2b，消息形如 om_1a2b，用户形如 ou_1a2b",
  },
  "input.app_id": { en: "An App ID starts with cli_", zh: "App ID 以 cli_ 开头" },
  "input.too_long": {
    en: "It is over 1,000,000 characters. Put long text in a file, and name the file",
    zh: "超过了 1,000,000 个字符。请把长文本存成文件，再引用这个文件",
  },
  "input.empty": { en: "It is empty", zh: "内容是空的" },
  "input.lost_backslash": {
    en: "It holds a control character. In JSON, write each \\ of a path as / or \\\\",
    zh: "含有控制字符。在 JSON 里，路径中的每个 \\ 都要写成 / 或 \\\\",
  },
  "input.short_name": { en: "Use letters, digits, spaces, dots, _ and -", zh: "只能使用文字、数字、空格、点、_ 和 -" },
  "input.inner_path": { en: "It must be relative to the workspace, and inside it", zh: "必须是工作区之内的相对路径" },
  "input.host": {
    en: "A host is written as example.com, *.example.com or example.com:8443, with no path",
    zh: "主机应写成 example.com、*.example.com 或 example.com:8443，不能带路径",
  },
  "input.host_port": {
    en: "This computer is listed port by port, as in {host}:5432",
    zh: "本机需要逐个端口列出，例如 {host}:5432",
  },
  "input.write_scope": {
    en: "A write scope names files and folders, with no * or !",
    zh: "写入范围只能列出文件和文件夹，不能含有 * 或 !",
  },
  "input.no_method": { en: 'There is no method "{method}".', zh: "没有方法“{method}”。" },
  "input.empty_message": { en: "text: It is empty.", zh: "消息是空的。" },
  "input.too_large": {
    en: "It is over 8 MB. Put long text in a file, and name the file.",
    zh: "超过了 8 MB。请把长文本存成文件，再引用这个文件。",
  },

  "file.cannot_append": {
    en: "{path} cannot be written. {cause} Once that is mended, the session can go on.",
    zh: "无法写入 {path}。{cause}解决之后，会话可以继续。",
  },
  "file.refused": { en: "{path} is refused: {cause}.", zh: "没有采用 {path}：{cause}。" },
  "file.not_regular": { en: "it is not a file", zh: "它不是文件" },
  "file.too_large": { en: "it is larger than {count} KB", zh: "它超过了 {count} KB" },
  "file.deleted_in_use": {
    en: "{path} was deleted while it was in use, so nothing more can be recorded.",
    zh: "{path} 在使用中被删除，无法继续记录。",
  },
  "file.cannot_open": {
    en: "Cannot open {path}: {cause}. It was left as it is.",
    zh: "无法打开 {path}：{cause}。文件保持原样。",
  },
  "file.too_new": { en: "a newer Longhaul wrote it, so update this one", zh: "它是较新版本的 Longhaul 写的，请先升级" },
  "file.invalid": { en: "{path} is not valid: {issues}.", zh: "{path} 的内容无效：{issues}。" },
  "file.locked": {
    en: "{path} cannot be written: it is open in another program, or protected. Close it first.",
    zh: "无法写入 {path}：它正被其他程序打开，或受到保护。请先关闭它。",
  },
  "file.unknown_encoding": {
    en: 'The encoding "{name}" is not supported. Name one such as utf-8, gbk or big5.',
    zh: "不支持编码“{name}”。请填写 utf-8、gbk、big5 之类的名称。",
  },
  "file.unsafe_link": { en: "it is a link that {reason}", zh: "它是一个链接，指向的位置不能未经批准就读取" },

  "json.unclosed": { en: "A closing {sign} is missing.", zh: "少了一个结尾的 {sign}。" },
  "json.invalid": { en: "{path} is not valid JSON.", zh: "{path} 不是有效的 JSON。" },
  "json.invalid_at": {
    en: "{path} is not valid JSON at line {line}, column {column}.",
    zh: "{path} 的第 {line} 行第 {column} 列不是有效的 JSON。",
  },
  "json.mend": { en: "Mend it or move it away.", zh: "请修正它，或把它移走。" },
  "json.comment": { en: "JSON has no comments, so take this one out.", zh: "JSON 不支持注释，请去掉这条注释。" },
  "json.backslash": { en: "Write each \\ in a path as / or \\\\.", zh: "路径里的每个 \\ 都要写成 / 或 \\\\。" },
  "json.comma": { en: "A comma is missing before this.", zh: "这里前面少了一个逗号。" },
  "json.colon": { en: "A colon is missing before this.", zh: "这里前面少了一个冒号。" },
  "json.symbol": {
    en: 'JSON has no such word or sign. Text goes in straight double quotes ("), and punctuation is half-width.',
    zh: "JSON 里没有这样的词或符号。文字要放在英文双引号里，标点要用半角。",
  },
  "json.trailing_comma": { en: "Take out the comma after the last item.", zh: "请去掉最后一项后面的逗号。" },
}));
