import type { ManagedKind } from "../../protocol/managed.ts";
import { dsh } from "./dsh/program.ts";
import { pi } from "./pi/program.ts";
import type { Program } from "./program.ts";

export const PROGRAMS: Record<ManagedKind, Program> = { pi, dsh };
