import type { Access } from "../../../protocol/index.ts";
import { tableOf } from "../words.ts";

export type Cmdlet = {
  /** What it does to the paths that it is given. Without this it takes none. */
  access?: Access;
  /** The parameters that bare arguments fill, in order. The last one takes the rest. */
  positional?: string;
  values?: string;
  switches?: string;
  /** What it sends down the pipe, where that matters: files, lines of text, or some of what it was sent. */
  emits?: "files" | "text" | "input";
  /** What else a writing cmdlet does to its paths. */
  effect?: "deletes" | "moves" | "copies";
};

const FILTERS = "filter include exclude";
const COMPARISONS = "eq ne gt ge lt le like notlike match notmatch contains notcontains in notin ceq clike cmatch not";

/**
 * Each row is a cmdlet with its aliases, and for one that reads, the parameters that keep it so. `compare` and `write`
 * are left out: outside Windows they are programs that write.
 */
const READING = tableOf<Cmdlet>({
  "get-childitem gci dir ls": {
    access: "list",
    positional: "path filter",
    values: `literalpath ${FILTERS} depth attributes`,
    switches: "recurse file directory force name hidden",
    emits: "files",
  },
  "get-item gi get-itemproperty gp": {
    access: "list",
    positional: "path",
    values: "literalpath name",
    switches: "force",
    emits: "files",
  },
  "test-path": { access: "list", positional: "path", values: "literalpath pathtype" },
  "get-command gcm": { access: "list", positional: "path", values: "commandtype", switches: "all" },
  "resolve-path rvpa": { access: "list", positional: "path", values: "literalpath", switches: "relative" },
  "set-location sl cd chdir push-location pushd": { access: "list", positional: "path", values: "literalpath" },
  "get-content gc cat type": {
    access: "read",
    positional: "path",
    values: "literalpath totalcount head first tail last encoding delimiter readcount",
    switches: "raw force",
    emits: "text",
  },
  "select-string sls": {
    access: "read",
    positional: "pattern path",
    values: "literalpath context encoding include exclude",
    switches: "simplematch casesensitive quiet list notmatch allmatches raw noemphasis",
  },
  "import-csv ipcsv": { access: "read", positional: "path", values: "literalpath delimiter header encoding" },
  "get-filehash": { access: "read", positional: "path algorithm", values: "literalpath" },
  "format-hex fhx": { access: "read", positional: "path", values: "literalpath count offset" },
  "where-object where ?": {
    positional: "property value",
    values: "filterscript",
    switches: COMPARISONS,
    emits: "input",
  },
  "foreach-object foreach %": { positional: "process", values: "begin end" },
  "select-object select": {
    positional: "property",
    values: "first last skip skiplast index expandproperty excludeproperty",
    switches: "unique",
    emits: "input",
  },
  "sort-object sort": {
    positional: "property",
    values: "top",
    switches: "descending unique casesensitive",
    emits: "input",
  },
  "group-object group": { positional: "property", switches: "noelement" },
  "measure-object measure": { positional: "property", switches: "line word character sum average maximum minimum" },
  "compare-object diff": {
    positional: "referenceobject differenceobject",
    values: "property",
    switches: "includeequal",
  },
  "format-table ft format-list fl format-wide fw": {
    positional: "property",
    values: "groupby",
    switches: "autosize wrap hidetableheaders",
  },
  "out-string out-null out-host": { values: "width", switches: "stream", emits: "text" },
  "convertto-json convertfrom-json convertto-csv convertfrom-csv": {
    positional: "inputobject",
    values: "depth delimiter",
    switches: "compress ashashtable notypeinformation",
  },
  "write-output echo write-host": {
    positional: "object",
    values: "foregroundcolor separator",
    switches: "nonewline",
  },
  "split-path join-path": { positional: "path childpath", switches: "leaf parent" },
  "get-date": { positional: "date", values: "format uformat" },
  "start-sleep sleep": { positional: "seconds", values: "milliseconds" },
  "get-location gl pwd get-unique gu get-member gm": {},
});

const WRITING = tableOf<Cmdlet>({
  "remove-item ri rm del erase rd rmdir": {
    positional: "path",
    values: `literalpath ${FILTERS}`,
    switches: "recurse force",
    effect: "deletes",
  },
  "move-item mi mv move rename-item rni ren": {
    positional: "path destination",
    values: "literalpath newname",
    effect: "moves",
  },
  "copy-item cpi cp copy": { positional: "path destination", values: `literalpath ${FILTERS}`, effect: "copies" },
  "set-content sc add-content ac clear-content clc": { positional: "path value", values: "literalpath encoding" },
  "new-item ni md mkdir": { positional: "path", values: "name itemtype type value target" },
  "out-file tee-object tee export-csv epcsv": {
    positional: "filepath encoding",
    values: "path literalpath inputobject",
  },
});

export function isReadingCmdlet(name: string): boolean {
  return READING.has(name.toLowerCase());
}

export function findCmdlet(name: string): Cmdlet | undefined {
  const writing = WRITING.get(name);
  return writing ? { ...writing, access: "write" } : READING.get(name);
}
