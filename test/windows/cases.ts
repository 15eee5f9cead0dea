import "./cli.ts";
import "./goals.ts";
import "./paths.ts";
import "./shell.ts";
import "./stores.ts";
import "./undo.ts";
