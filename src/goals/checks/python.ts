import { join, posix } from "node:path";
import { entriesOf } from "./survey.ts";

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

/** The modules and packages in a folder that have the name of one in Python's library, or of one in `installed`. */
export function shadowsIn(workspace: string, folder: string, installed: string[]): string[] {
  const isTaken = (name = ""): boolean => isInLibrary(name) || installed.includes(name.toLowerCase());
  const isPackage = (name: string): boolean =>
    entriesOf(workspace, join(folder, name)).some((entry) => moduleOf(entry.name) === "__init__");
  return entriesOf(workspace, folder)
    .filter(({ name }) => isTaken(moduleOf(name)) || (isTaken(name) && isPackage(name)))
    .map(({ name }) => posix.join(folder, name));
}

function moduleOf(file: string): string | undefined {
  return MODULE_FILE.exec(file)?.[1];
}

/** Many a module has a private part, such as `_json` or `_pydecimal`. */
function isInLibrary(name: string): boolean {
  return LIBRARY.has(name) || LIBRARY.has(name.replace(/^_(py_?)?/, ""));
}
