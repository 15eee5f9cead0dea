import { defineTexts } from "./define.ts";

export const FILE_TEXTS = defineTexts(() => ({
  "preview.outside": { en: "{path} is outside this session's folders.", zh: "{path} 不在这个会话的文件夹里。" },
  "preview.missing": {
    en: "{path} is not there. It may have been moved or deleted.",
    zh: "{path} 不存在，可能已被移动或删除。",
  },
  "preview.not_file": { en: "{path} is not a regular file.", zh: "{path} 不是普通文件。" },
  "preview.empty": { en: "The file is empty.", zh: "这个文件是空的。" },
  "preview.binary": {
    en: "This is a binary file of a kind that has no preview.",
    zh: "这是二进制文件，这种类型没有预览。",
  },
  "preview.too_large": {
    en: "The file is {size}, and the limit for a preview is {limit}.",
    zh: "这个文件有 {size}，而预览的上限是 {limit}。",
  },
  "preview.swells": { en: "The file is too large once it is unpacked.", zh: "这个文件解开之后过大。" },
  "preview.slow": { en: "The file takes too long to read.", zh: "读取这个文件耗时过长。" },
  "preview.password": { en: "The file is protected by a password.", zh: "这个文件有密码保护。" },
  "preview.old_format": {
    en: "The file is in an older Office format, despite its name.",
    zh: "这个文件其实是旧版 Office 格式，与扩展名不符。",
  },
  "preview.damaged": {
    en: "The file is damaged, or is not of the kind that its name says.",
    zh: "这个文件已损坏，或者内容与扩展名不符。",
  },
  "preview.could_run": {
    en: "Opening {path} could run a program or a script, so it is only shown in its folder.",
    zh: "打开 {path} 可能会运行程序或脚本，所以只能在文件夹中显示它。",
  },
  "preview.no_opener": { en: "The system has no program that opens {path}.", zh: "系统里没有能打开 {path} 的程序。" },
}));
