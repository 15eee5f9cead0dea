/** The source of a regular expression that matches exactly this text. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Matches each occurrence of the text, in any letter case. */
export function occurrencesOf(text: string): RegExp {
  return new RegExp(escapePattern(text), "gi");
}
