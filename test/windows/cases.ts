import "./paths.ts";
import "./stores.ts";
import "./undo.ts";
