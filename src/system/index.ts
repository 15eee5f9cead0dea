// Processes, locks, keys, JSONL, SQLite and configuration.

export { unlessAborted } from "./abort.ts";
export { type Appender, openAppender } from "./appender.ts";
export { removePartialWrites, writeAtomically, writeCache } from "./atomic-write.ts";
export { attachmentsFolder, isAttachedFile } from "./attachments.ts";
export { changeConfig, configPath, loadConfig } from "./config.ts";
export { type Database, documentTable, openDatabase, type Table } from "./database.ts";
export { identityOf, isOnSameDevice } from "./folder-identity.ts";
export { sha256 } from "./hash.ts";
export { homeFolder } from "./home.ts";
export { agentFor, isCertificateError, isLoopback, openRequest, proxyFor, setSystemProxy } from "./http.ts";
export { countOf, type Fields, fieldsOf, isFields, listOf, parseJson, textOf } from "./json.ts";
export { parseJsonFile, readJsonFile, writeJsonFile } from "./json-file.ts";
export {
  formatLine,
  type Line,
  parseLine,
  rawLines,
  readBlock,
  readLines,
  readLinesBackwards,
  type Span,
  TORN_MARK,
  wholeRecords,
} from "./jsonl.ts";
export { linesNear, scanRecords } from "./jsonl-seek.ts";
export { deleteKey, hasKey, knownKeys, loadKey, saveKey, withoutKeys } from "./keys.ts";
export { enterLane, type LaneView, moveUnder, onDisk, shownFolder, viewOf } from "./lane-view.ts";
export { holderOf, isClaim, lockFolder, whileEditing, whileLocked } from "./lock.ts";
export { adoptLoginPath } from "./login-path.ts";
export { packagePath } from "./package-path.ts";
export { isInside, resolvePath } from "./paths.ts";
export { type ProcessTree, spawnTree, within } from "./process.ts";
export { childEnvironment, findProgram, isProgram, WINDOWS_POWERSHELL, windowsProgram } from "./process-environment.ts";
export type { Launch } from "./process-keeper.ts";
export {
  checkedProfile,
  deleteProfile,
  profileNamed,
  replaceModel,
  requireProfile,
  savedKeyFor,
  saveProfile,
} from "./profiles.ts";
export { renameWithRetry } from "./rename.ts";
export { BUBBLEWRAP_BASE, type CheckResult, checkSandbox, SEATBELT, sandboxAvailable } from "./sandbox-support.ts";
export {
  acpSettings,
  chosenName,
  environmentModel,
  loadSettings,
  modelKeyName,
  modelNamed,
  noModel,
  type Settings,
} from "./settings.ts";
export {
  type DecodedText,
  decodeText,
  type EncodingChoice,
  encodeText,
  iconvFor,
  legacyEncodingOf,
  markedEncoding,
  UTF8,
} from "./text.ts";
export {
  earlierFolders,
  follow,
  isFirstAtItsPath,
  knownFolders,
  locate,
  readKnown,
  recognize,
  register,
  type Scope,
  stateOf,
  workspaceState,
} from "./workspaces.ts";
