// Makes a Debian package of the Linux build in FOLDER/linux-unpacked. electron-builder's own way downloads a Ruby.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const folder = process.argv[2] ?? "release";
const { version, description } = JSON.parse(readFileSync("package.json", "utf8"));
const architecture = execFileSync("dpkg", ["--print-architecture"], { encoding: "utf8" }).trim();
const root = join(folder, "deb");

const FILES = {
  "DEBIAN/control": `Package: longhaul
Version: ${version}
Architecture: ${architecture}
Maintainer: Longhaul
Section: devel
Priority: optional
Depends: bubblewrap, git, libasound2, libgbm1, libgtk-3-0, libnss3, xdg-utils
Description: ${description}
`,
  "usr/share/applications/longhaul.desktop": `[Desktop Entry]
Type=Application
Name=Longhaul
Comment=${description}
Exec=/opt/Longhaul/longhaul
Icon=longhaul
Categories=Development;
`,
  "opt/Longhaul/command": `#!/bin/sh
app=$(dirname "$(readlink -f "$0")")
ELECTRON_RUN_AS_NODE=1 exec "$app/longhaul" "$app/resources/app/bin/longhaul.js" "$@"
`,
};

process.umask(0o022);
rmSync(root, { recursive: true, force: true });
cpSync(
  join(folder, process.arch === "x64" ? "linux-unpacked" : `linux-${process.arch}-unpacked`),
  join(root, "opt/Longhaul"),
  {
    recursive: true,
    verbatimSymlinks: true,
  },
);
cpSync("src/desktop/icon.png", join(root, "usr/share/icons/hicolor/256x256/apps/longhaul.png"));
cpSync("LICENSE", join(root, "usr/share/doc/longhaul/copyright"));
for (const [name, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}
chmodSync(join(root, "opt/Longhaul/command"), 0o755);
// Chromium's sandbox needs this where the system allows no user namespaces.
chmodSync(join(root, "opt/Longhaul/chrome-sandbox"), 0o4755);
mkdirSync(join(root, "usr/bin"));
symlinkSync("../../opt/Longhaul/command", join(root, "usr/bin/longhaul"));

const file = join(folder, `longhaul_${version}_${architecture}.deb`);
execFileSync("dpkg-deb", ["--build", "--root-owner-group", "-Zzstd", root, file], { stdio: "inherit" });
rmSync(root, { recursive: true });
