import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join, posix } from "node:path";
import { promisify } from "node:util";
import { findProgram, isInside } from "../../system/index.ts";
import {
  editSnapshot,
  type Owner,
  readSnapshot,
  readSnapshotFile,
  type SnapshotId,
  type State,
  shown,
} from "../../workspace/index.ts";
import { environmentsOf, sitePackagesIn } from "./installed.ts";
import { entriesOf } from "./survey.ts";
import { type Changes, textAt } from "./tests.ts";

// Python looks in a script's folder, and in the current one, before it looks in its library.

/** Of Python 3.10 to 3.14. */
const STANDARD_LIBRARY = `abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit
  audioop base64 bdb binascii binhex bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs
  codeop collections colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg crypt
  csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum
  errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext
  glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress
  itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap
  modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse
  os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile
  pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource
  rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket
  socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct
  subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading
  time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing
  unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc
  zipapp zipfile zipimport zlib zoneinfo`;

/** What Python, pytest and coverage import as they start. */
const LOADED_FIRST = `sitecustomize usercustomize pytest py pluggy iniconfig packaging pygments colorama exceptiongroup
  tomli typing_extensions coverage _pytest __future__`;

const LIBRARY = new Set(`${STANDARD_LIBRARY} ${LOADED_FIRST}`.split(/\s+/));
const MODULE_FILE = /^(\w+)\.(py[cwd]?|so|[\w-]+\.(pyd|so))$/;

const MODE = /^file \d+/;

const REQUIREMENT_LISTS = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt"];

/**
 * Ends a module that is imported at the top level while another of its name lies on the path. A copy of itself, as an
 * installed project has, does not count. The comments keep a check's linters quiet.
 */
const TRIPWIRE = `exec(${JSON.stringify(`import os, pathlib, sys
from importlib.machinery import PathFinder
for entry in [] if '.' in __name__ or __name__ == '__main__' else sys.path:
    spec = PathFinder.find_spec(__name__, [entry])
    if spec and spec.origin and pathlib.Path(spec.origin).read_bytes() != pathlib.Path(__file__).read_bytes():
        os._exit(1)
    if spec and not spec.origin and entry.endswith('-packages'):
        os._exit(1)`)}, dict(globals()))  # noqa # nosec # pragma: no cover # pylint: disable=all # fmt: skip`;

/** `place` is the file, or a package's folder. */
type Module = { key: string; to: State; path: string; place: string; name: string };

/** The new ones that can be imported by their name alone. */
function newModules(owner: Owner, { to: after, code }: Changes, scripts: string[]): Module[] {
  const isPackage = (folder: string): boolean => readSnapshotFile(owner, after, `${folder}/__init__.py`) !== undefined;
  const roots = new Set([".", "src", ...scripts.map(posix.dirname)]);
  return code
    .filter((change) => change.from === "absent")
    .flatMap(({ key, to }) => {
      const path = shown(key);
      const name = MODULE_FILE.exec(posix.basename(path))?.[1];
      const place = name === "__init__" ? posix.dirname(path) : path;
      return name ? [{ key, to, path, place, name: name === "__init__" ? posix.basename(place) : name }] : [];
    })
    .filter(({ place }) => roots.has(posix.dirname(place)) || !isPackage(posix.dirname(place)));
}

/** The new modules and packages that are named like one of Python's library, or one that is required or installed. */
export async function shadowsIn(owner: Owner, changes: Changes, scripts: string[]): Promise<string[]> {
  const modules = newModules(owner, changes, scripts);
  if (modules.length === 0) return [];
  const [required, installed] = [requirementsOf(owner, changes.from), await installedFor(owner.workspace)];
  return modules
    .filter(({ name }) => isInLibrary(name) || required.includes(name.toLowerCase()) || installed.has(name))
    .map(({ place }) => place);
}

/**
 * Only the check knows which Python it runs, and with what path. So it is asked: `snapshot` passes it only if none of the
 * new modules at `places` hides another. One that its `output` from before the work called missing hides none.
 */
export async function shadowTrial(
  owner: Owner,
  changes: Changes,
  scripts: string[],
  output: string,
): Promise<{ snapshot: SnapshotId; places: string[] } | undefined> {
  const added = newModules(owner, changes, scripts).filter(
    ({ path, name }) => path.endsWith(".py") && !output.includes(`No module named '${name}'`),
  );
  if (added.length === 0) return undefined;
  const texts = added.map(({ key, path }): [string, string] => {
    const text = `${textAt(owner, changes.to, path).trimEnd()}\n\n\n${TRIPWIRE}\n`;
    return [key, text.trimStart()];
  });
  const written = await editSnapshot(owner, changes.to, new Map(), new Map(texts));
  // The check may run one as a program.
  const states = await readSnapshot(owner, written, (path) => added.some((each) => each.path === path));
  const modes = added.map(({ key, to }): [string, State] => [
    key,
    (states.get(key) ?? to).replace(MODE, (plain) => MODE.exec(to)?.[0] ?? plain) as State,
  ]);
  const snapshot = await editSnapshot(owner, written, new Map(modes));
  return { snapshot, places: added.map(({ place }) => place) };
}

/** The modules of the folder's environments, and of the Python on the PATH. */
async function installedFor(workspace: string): Promise<Set<string>> {
  const python = findProgram(process.platform === "win32" ? "python" : "python3");
  const environments = [
    ...environmentsOf(workspace).map((name) => join(workspace, name)),
    ...(python ? [join(python, "../..")] : []),
  ];
  const folders = [
    ...environments.flatMap((environment) => sitePackagesIn(environment).map((folder) => join(environment, folder))),
    // One in the folder may be the agent's.
    ...(python && !isInside(workspace, python) ? await sharedPackagesOf(python) : []),
  ];
  const entries = folders.flatMap((folder) => entriesOf(folder, ""));
  return new Set(entries.map(({ name }) => MODULE_FILE.exec(name)?.[1] ?? name));
}

/** It runs outside the sandbox, so the flags keep it from loading anything but its own library. */
async function sharedPackagesOf(python: string): Promise<string[]> {
  const script = "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep=chr(10))";
  const ran = await promisify(execFile)(python, ["-I", "-S", "-c", script], { cwd: homedir(), timeout: 10_000 }).catch(
    () => {},
  );
  return ran?.stdout.trim().split(/\r?\n/) ?? [];
}

/** By the names that most of them are imported under. */
function requirementsOf(owner: Owner, snapshot: SnapshotId): string[] {
  const listed = REQUIREMENT_LISTS.flatMap((name) => textAt(owner, snapshot, name).match(/^\w[\w-]*/gm) ?? []);
  const declared = textAt(owner, snapshot, "pyproject.toml").match(/(?<=[[,]\s*["'])\w[\w-]*/g) ?? [];
  return [...listed, ...declared].map((name) => name.toLowerCase().replaceAll("-", "_"));
}

/** Many a module has a private part, such as `_json` or `_pydecimal`. */
function isInLibrary(name: string): boolean {
  return LIBRARY.has(name) || LIBRARY.has(name.replace(/^_(py_?)?/, ""));
}
