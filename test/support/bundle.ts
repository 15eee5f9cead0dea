import { join } from "node:path";
import { build } from "esbuild";
import { scratchFolder } from "./folder.ts";

/** Makes a TypeScript program into a file that Node 20 can run, and gives its path. */
export async function bundle(program: string) {
  const outfile = join(scratchFolder(), "host.mjs");
  const external = ["chardet", "iconv-lite", "@napi-rs/keyring"];
  // CommonJS packages in the bundle ask for Node's own modules with `require`.
  const banner = { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' };
  await build({ entryPoints: [program], outfile, bundle: true, platform: "node", format: "esm", external, banner });
  return outfile;
}
