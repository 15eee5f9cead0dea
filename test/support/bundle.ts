import { join } from "node:path";
import { build } from "esbuild";
import { scratchFolder } from "./folder.ts";

/** Makes a TypeScript program into a file that Node 20 can run, and gives its path. */
export async function bundle(program: string) {
  const outfile = join(scratchFolder(), "host.mjs");
  const external = ["chardet", "iconv-lite", "@napi-rs/keyring", "proxy-chain"];
  await build({ entryPoints: [program], outfile, bundle: true, platform: "node", format: "esm", external });
  return outfile;
}
