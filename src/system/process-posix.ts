import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Duplex } from "node:stream";
import { findProgram } from "./process-environment.ts";
import type { Launch, WatchedProcess } from "./process-keeper.ts";

/** Takes a tag and a command line. Forks the keeper, then becomes the program. Runs on bash 3.2, which macOS has. */
const KEEPER = String.raw`
tag=$1; shift

# Node's pipes are sockets, on which "> /dev/stderr" fails. The program gets a real pipe.
exec > >(exec cat 3<&-) 2>&1
relay=$!

# The id of each tagged process, then a row for every process: id, state, parent, group, session.
processes() {
  if [ -e /proc/self/stat ]; then
    grep -ls "$tag=1" /proc/[0-9]*/environ | cut -d/ -f3
    grep -asH '' /proc/[0-9]*/stat | sed -n 's|^/proc/\([0-9]*\)/stat:.*) |\1 |p'
  else
    ps -axEww -o pid= -o command= | awk -v tag="$tag=1" 'index($0, tag) { print $1 }'
    ps -ax -o pid= -o state= -o ppid= -o pgid= -o pgid=
  fi
}

# Whatever is named here, carries the tag or is in the program's session, and all that descends from those.
members() {
  { echo "$1"; processes; } | awk -v root=$$ -v keeper="$keeper" -v relay="$relay" '
    NF == 1 { ours[$1] = 1; next }
    NF > 1 && $2 !~ /^Z/ && $4 != keeper && $1 != relay { parent[$1] = $3; if ($5 == root) ours[$1] = 1 }
    END {
      for (pid in parent) {
        above = pid
        for (depth = 0; depth < NR && above in parent && !(above in ours); depth++) above = parent[above]
        if (above in ours) print pid
      }
    }'
}

# All are frozen first, or a script whose child died before it would go on to its next line.
signal() { kill -STOP $2; kill "-$1" $2; kill -CONT $2; }

# A moment to remove lock files, then no choice. Each search starts from the last, which knows the orphans.
end_tree() {
  left=$(members)
  [ "$left" ] && signal TERM "$left"
  for pause in 0.01 0.05 0.1 0.15; do
    left=$(members "$left")
    [ "$left" ] || return
    sleep $pause
  done
  for _ in 1 2 3 4 5; do
    left=$(members "$left")
    [ "$left" ] || return
    signal KILL "$left"
  done
}

keep() {
  export LC_ALL=C
  cd /
  keeper=$(exec sh -c 'echo $PPID')
  if read -r; then
    { read -r <&3; kill -USR1 "$keeper"; } &
    trap 'end_tree; kill 0' USR1
    pause=0.05
    while [ "$(members)" ]; do sleep $pause & wait $!; pause=1; done
    kill 0
  fi
  end_tree
}

# Job control gives the keeper a process group of its own.
set -m
keep <&3 >/dev/null 2>&1 &
set +m
export "$tag=1"
exec "$@" 3<&-
`;

export function spawnInSession({ argv, cwd, env }: Launch): WatchedProcess {
  // The tag is a name, not a value, so that a tree started inside another carries both.
  const tag = `LONGHAUL_TREE_${randomBytes(8).toString("hex")}`;
  // -p keeps BASH_ENV, SHELLOPTS and exported functions from changing the script.
  const child = spawn(findProgram("bash") ?? "/bin/bash", ["--norc", "-p", "-c", KEEPER, "longhaul", tag, ...argv], {
    cwd,
    env,
    // A new session has no terminal to wait on, and is spared when our process group is killed.
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  return {
    child: child as ChildProcessWithoutNullStreams,
    lifeline: child.stdio[3] as Duplex,
    ready: Promise.resolve(),
  };
}
