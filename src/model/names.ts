/** Another model's call id, or a tool's name that a model made up, in the characters that strict APIs allow. */
export function plainName(name: string): string {
  return name.replace(/[^\w-]/g, (character) => `-${character.charCodeAt(0).toString(16)}`);
}
