const en = {
  title: "Demo: a bill that loses a cent",
  task: "Splitting a bill sometimes loses a cent. Find out why, fix it, prove the fix, and leave a note.",
  look: "This demo's model is a script; the tools, the approval and the ledgers are real. First I will read the project.",
  reproduce: "There is a check. I will run it before I change anything.",
  mend: "Two checks fail. Each share is rounded by itself, so the shares need not add up to the bill.",
  prove: "Now the same check again.",
  record: "It passes. I will leave a note.",
  note: "# Notes\n\nShares are rounded down, and the cents left over go one each to the first people.\n",
  summary: `The bill now adds up, and **all 3 checks pass**.

- **Cause:** \`split\` rounded each share by itself, so 10000 cents among three came to 9999.
- **Fix:** round down, then hand out the cents that are left over.

| Bill | People | Before | After |
|---|---|---|---|
| 10000 | 3 | 3333, 3333, 3333 | 3334, 3333, 3333 |
| 1001 | 2 | 501, 501 | 501, 500 |

These words were scripted, but all that they describe happened in this scratch folder. Open the ledger to see each request.`,
  halted: "That step did not go as the script expects, so I have stopped. Send any message and I will try it again.",
  over: "The script ends here. To give a task of your own, choose a model in the settings and open a folder.",
  explanation:
    "This answer is scripted. With a real model, this pane explains the selected text in a few lines, without disturbing the task.",
};

const zh: typeof en = {
  title: "演示：少了一分钱的账单",
  task: "分账有时会少一分钱。请找出原因，修好，验证，并留一条说明。",
  look: "这个演示的模型是预设脚本；工具、确认和账本都是真的。我先读一下项目。",
  reproduce: "项目自带检查。动手之前，我先运行一次。",
  mend: "两项检查失败。每一份各自四舍五入，加起来就不一定等于总额。",
  prove: "再运行一次同样的检查。",
  record: "通过了。我留一条说明。",
  note: "# 说明\n\n每一份向下取整，余下的零头依次分给前面的人，每人一分。\n",
  summary: `账单现在对得上了，**3 项检查全部通过**。

- **原因**：\`split\` 把每一份各自四舍五入，10000 分三人分，合计只有 9999。
- **修复**：先向下取整，再把余下的零头分出去。

| 总额 | 人数 | 修复前 | 修复后 |
|---|---|---|---|
| 10000 | 3 | 3333, 3333, 3333 | 3334, 3333, 3333 |
| 1001 | 2 | 501, 501 | 501, 500 |

这些话是预设的，但所说的事都真实发生在这个临时目录里。打开账本，可以看到每一次请求。`,
  halted: "这一步的结果和脚本预期的不同，所以我停下了。随便发一条消息，我会再试一次。",
  over: "脚本到这里结束。要交给我真正的任务，请在设置里选择模型，再打开一个目录。",
  explanation: "这条回答是预设的。接上真实模型后，这里会用几行字解释选中的内容，不打扰正在进行的任务。",
};

export const WORDS = { en, zh };

export type Words = typeof en;
