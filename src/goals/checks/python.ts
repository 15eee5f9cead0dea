import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join, posix } from "node:path";
import { promisify } from "node:util";
import { findProgram, isInside } from "../../system/index.ts";
import { type Owner, readSnapshotFile, type SnapshotId, shown } from "../../workspace/index.ts";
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

const REQUIREMENT_LISTS = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt"];

/** The new modules and packages that are named like one of Python's library, or one that is required or installed. */
export async function shadowsIn(owner: Owner, { from, to, code }: Changes, scripts: string[]): Promise<string[]> {
  const added = code.filter((change) => change.from === "absent").map(({ key }) => shown(key));
  const modules = added.flatMap((path) => {
    const name = MODULE_FILE.exec(posix.basename(path))?.[1];
    const place = name === "__init__" ? posix.dirname(path) : path;
    return name ? [{ place, name: name === "__init__" ? posix.basename(place) : name }] : [];
  });
  if (modules.length === 0) return [];

  const [required, installed] = [requirementsOf(owner, from), await installedFor(owner.workspace)];
  const isPackage = (folder: string): boolean => readSnapshotFile(owner, to, `${folder}/__init__.py`) !== undefined;
  const roots = new Set([".", "src", ...scripts.map(posix.dirname)]);
  return modules
    .filter(({ name }) => isInLibrary(name) || required.includes(name.toLowerCase()) || installed.has(name))
    .map(({ place }) => place)
    .filter((place) => roots.has(posix.dirname(place)) || !isPackage(posix.dirname(place)));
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
