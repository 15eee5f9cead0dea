import { execFileSync } from "node:child_process";

/** Tests of the command line run the built program, so it must be current. */
export default function build() {
  execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
}
