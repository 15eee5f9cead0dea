/** A command that is still running although its call has returned. */
export type BackgroundCommand = { id: string; command: string; started_at: number };
