import type { Effect } from "../../../protocol/index.ts";
import { blocks } from "../../effects.ts";
import type { ProgramCall } from "../context.ts";
import { isDisk } from "../operands.ts";
import { tableOf, texts } from "../words.ts";

type Test = (args: string[]) => boolean;

const always: Test = () => true;

function withArgument(pattern: RegExp): Test {
  return (args) => args.some((arg) => pattern.test(arg));
}

/** Programs that wipe a disk or stop the computer, each with the arguments that make it do so. */
const HARMFUL = tableOf<Test>({
  "reboot poweroff halt stop-computer restart-computer": always,
  "format-volume clear-disk initialize-disk remove-partition diskpart": always,
  shutdown: (args) => !withArgument(/^(-c|[/-]a)$/i)(args),
  "systemctl loginctl": withArgument(/^(poweroff|reboot|halt|kexec)$/),
  "init telinit": withArgument(/^[06]$/),
  kill: (args) => args.length > 1 && args.at(-1) === "-1",
  format: withArgument(/^[a-z]:\\?$/i),
  diskutil: withArgument(/^(erase|zero|random|secureErase|partitionDisk|reformat)/i),
  vssadmin: withArgument(/^delete$/i),
  "mkfs mke2fs mkswap mkdosfs mkntfs newfs wipefs blkdiscard": withArgument(/^\/dev\//),
  "fdisk sfdisk gdisk sgdisk parted": (args) => args.some(isDisk) && !withArgument(/^(-l|--list|-p|print)$/)(args),
});

export function judgeSystemHarm({ name, args }: ProgramCall): Effect | undefined {
  const harms = HARMFUL.get(name.replace(/^(mkfs|newfs)[._].*/, "$1"));
  return harms?.(texts(args)) && !texts(args).includes("--help") ? blocks("harms_system", name) : undefined;
}
