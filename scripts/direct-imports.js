// A module's index.ts names all that it offers, so importing through it would load all of that at start-up.
// The builds and the tests therefore point each imported name at the file that defines it.
import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

const REEXPORT = /export \{([^}]*)\} from "([^"]+)"/g;
const STATIC_IMPORT = /(import|export) \{([^}]*)\} from "(\.[^"]*\/index\.ts)";/g;
const LAZY_IMPORT = /(const \{ (\w+)[^}]*\} = await import\()"(\.[^"]*\/index\.ts)"/g;

const valuesIn = (list) =>
  list
    .split(",")
    .map((name) => name.trim())
    .filter((name) => name && !name.startsWith("type "));

const indexes = new Map();

/** The path from `importer` to the file that defines `name`. */
function definingFile(importer, indexPath, name) {
  const index = resolve(dirname(importer), indexPath);
  if (!indexes.has(index)) {
    const lines = [...readFileSync(index, "utf8").matchAll(REEXPORT)];
    indexes.set(index, new Map(lines.flatMap(([, list, file]) => valuesIn(list).map((each) => [each, file]))));
  }
  const file = indexes.get(index).get(name);
  if (file?.endsWith("index.ts")) throw new Error(`${index} passes ${name} on. Import it from its own module.`);
  if (!file) throw new Error(`${importer} imports ${name}, which ${index} does not export.`);
  return `./${relative(dirname(importer), join(dirname(index), file)).replaceAll("\\", "/")}`;
}

function rewrite(code, importer) {
  return code
    .replace(STATIC_IMPORT, (statement, keyword, list, index) => {
      const direct = valuesIn(list).map(
        (name) => `${keyword} { ${name} } from "${definingFile(importer, index, name.split(" ")[0])}";`,
      );
      // Line numbers stay as they were.
      return direct.join(" ") + statement.replace(/[^\n]/g, "");
    })
    .replace(LAZY_IMPORT, (_, start, name, index) => `${start}"${definingFile(importer, index, name)}"`);
}

const SOURCE = /[\\/]src[\\/].*\.tsx?$/;

export const directImportsForEsbuild = {
  name: "direct-imports",
  setup(bundler) {
    bundler.onLoad({ filter: SOURCE }, ({ path }) => ({
      contents: rewrite(readFileSync(path, "utf8"), path),
      loader: "default",
    }));
  },
};

export const directImportsForVite = {
  name: "direct-imports",
  enforce: "pre",
  transform: (code, id) => (SOURCE.test(id) ? { code: rewrite(code, id), map: null } : undefined),
};
