// A folder's files and documents, its snapshots, and undo.

export {
  convertToText,
  documentPart,
  documentText,
  loadDocument,
  pagePicture,
} from "./documents/document.ts";
export { imageForModel, isImage, loadImage } from "./documents/image.ts";
export { documentKind, isNotebook, refuseOtherFormats } from "./documents/kinds.ts";
export { notebookText, refuseNotes } from "./documents/notebook.ts";
export type { DocumentKind } from "./documents/reader/job.ts";
export { searchDocuments } from "./documents/search.ts";
export { compareVersions, type Sides, textsOf } from "./documents/versions.ts";
export { composeDocument, imagesInMarkdown, layoutPicture } from "./documents/write.ts";
export type { Draft } from "./documents/writer/job.ts";
export { compare, type Difference } from "./files/diff.ts";
export { encodeFor } from "./files/encode.ts";
export {
  describeSize,
  digestOf,
  type ExistingFile,
  type FilePath,
  filePathOf,
  MEGABYTE,
  missing,
  readStart,
  requireFile,
  requireFolder,
  requireStats,
  shownPath,
  statsOf,
} from "./files/file.ts";
export {
  extensionFlags,
  findFiles,
  GLOB_ADVICE,
  globFiles,
  globMatcher,
  listFiles,
  startOfGlob,
} from "./files/glob.ts";
export { usualLineEnd, withLf, withLineEndsOf } from "./files/line-ends.ts";
export { spelledOut } from "./files/lookalikes.ts";
export { withHome, withRealNames } from "./files/meant-path.ts";
export { pageOfStream, pageOfText, type Range } from "./files/page.ts";
export { applyEdits } from "./files/replace.ts";
export { refuseNeverEntered, type Walk } from "./files/ripgrep.ts";
export { refuseReadOnly, refuseUnusableName, saveFile } from "./files/save.ts";
export { byPlace, type Found, goesBeyondAscii, searchFiles } from "./files/search.ts";
export { encodingOfStart, isBinary, loadText, MAX_TEXT_BYTES, streamText, type TextFile } from "./files/text-file.ts";
export { type Applied, applySnapshot } from "./lanes/apply.ts";
export { writeBranch } from "./lanes/branch.ts";
export { branchOf, type Commit, joinCommits } from "./lanes/commits.ts";
export { writeNestedBranches } from "./lanes/history.ts";
export { forgetOwner, freeLanes, type Lane, lanePath, prepareCleanLane, takeLane } from "./lanes/lane.ts";
export { type MergeConflict, mergeSnapshots } from "./lanes/merge.ts";
export { snapshotFolder } from "./lanes/original.ts";
export { changesBetween, patchBetween } from "./lanes/patch.ts";
export { reclaimLanes } from "./lanes/pool.ts";
export {
  applyCopy,
  copyPatch,
  copyStatus,
  discardCopy,
  forgetCopy,
  forkCopy,
  resumeWork,
  sessionLanePath,
  takeSessionLane,
  updateCopy,
} from "./lanes/session-work.ts";
export { proposeSetup, touchesManifest } from "./lanes/setup.ts";
export type { Work } from "./lanes/slot.ts";
export { diffSnapshots, editSnapshot, readSnapshot, readSnapshotFile, snapshotFiles } from "./lanes/snapshots.ts";
export type { Owner } from "./lanes/store.ts";
export { laneObstacle } from "./lanes/survey.ts";
export { previewFile } from "./preview/preview.ts";
export { previewReader } from "./preview/reader.ts";
export { unsavable } from "./snapshots/named.ts";
export { KEY_ENCODING, keyFrom, shown } from "./snapshots/names.ts";
export { objectsOf, readObject } from "./snapshots/objects.ts";
export type { Site } from "./snapshots/observe.ts";
export { capturePinned, storePinnedBy, takeOverObjects, unpin, withoutCleaning } from "./snapshots/pins.ts";
export { lanesIn, type Scope, type SessionScope, storeOf } from "./snapshots/places.ts";
export { capture, captureReplaced, diff, materialize, type Snapshot } from "./snapshots/snapshot.ts";
export { isFolder, isUnsaved, parseState, type State, type Transition } from "./snapshots/state.ts";
export type { SnapshotId } from "./snapshots/whole.ts";
export { changesOfTurns, diffOf, listChanges, type Touch, type TurnRecord } from "./undo/changes.ts";
export { cleanNow } from "./undo/clean.ts";
export { forgetSession } from "./undo/forget.ts";
export { git } from "./undo/git.ts";
export { journalIds, lastWritten, readJournals, UNDO_PREFIX } from "./undo/journal.ts";
export { describeChange, netChanges } from "./undo/net-change.ts";
export { tellOfRewind, type UndoNotice } from "./undo/notice.ts";
export { createRecorder, type Recorder, takeUndoNotice } from "./undo/recorder.ts";
export type { Naming, WriteCall } from "./undo/recording.ts";
export { recoverCrashed } from "./undo/recovery.ts";
export { listRemoved, recoverRemoved } from "./undo/removed.ts";
export { listedPath } from "./undo/targets.ts";
export { applyUndo, previewUndo, wasInLane } from "./undo/undo.ts";
export { undoStatusesOf } from "./undo/undo-status.ts";
