// Wires the other modules together, and implements the method table.

export { type Engine, type Link, startEngine } from "./engine.ts";
export { createFileSearch } from "./file-search.ts";
