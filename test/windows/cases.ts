import "./paths.ts";
import "./shell.ts";
import "./stores.ts";
import "./turn.ts";
import "./undo.ts";
