import { defineTexts } from "./define.ts";

export const LANE_TEXTS = defineTexts(() => ({
  "lane.user_folder": {
    en: "The folder holds your whole user folder, which is not copied.",
    zh: "这个文件夹包含你的整个用户目录，不会被复制。",
  },
  "lane.too_large": {
    en: "A copy of the folder would take more than {limit}.",
    zh: "这个文件夹的副本会超过 {limit}。",
  },
  "lane.no_room": {
    en: "A copy of the folder takes {size}, and the disk of {path} has only {free} free.",
    zh: "这个文件夹的副本需要 {size}，而 {path} 所在的磁盘只剩 {free}。",
  },
  "lane.tied_link": {
    en: "The link {path} would lead to the wrong place from a copy.",
    zh: "链接 {path} 在副本里会指向错误的位置。",
  },
  "lane.tied_environment": {
    en: "The environment {path} names this folder's path, so in a copy it would run and change the original.",
    zh: "环境 {path} 里写着这个文件夹的路径，在副本里它会运行并改动原来的文件夹。",
  },
  "lane.impossible": {
    en: "There can be no copy of this folder to work in. {cause}",
    zh: "无法为这个文件夹建立工作副本。{cause}",
  },
  "lane.unapplied": {
    en: "The copy has changes. Apply or discard them first.",
    zh: "副本里还有改动。请先应用或丢弃。",
  },
  "lane.not_own": {
    en: "Where this session works is decided by its goal or its host.",
    zh: "这个会话在哪里工作由它的目标或宿主决定。",
  },
  "lane.busy": {
    en: "This copy is in use. Wait for its turn to end, or stop it.",
    zh: "这个副本正在使用中。请等这一轮结束，或先停止它。",
  },
  "lane.gone": {
    en: "The copy in {path} was deleted. It is made again, with the work that was last saved, when it is next used.",
    zh: "{path} 里的副本已被删除。下次使用时会按最近保存的工作重新建立。",
  },
  "lane.not_written": { en: "{path} could not be written. {cause}", zh: "无法写入 {path}。{cause}" },
  "lane.no_repository": {
    en: "{path} is not in a git repository, so there can be no branch.",
    zh: "{path} 不在 git 仓库里，无法建立分支。",
  },
  "lane.no_commit": { en: "There is no commit to make a branch of.", zh: "没有可用来建立分支的提交。" },
}));
