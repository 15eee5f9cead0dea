# Installs the programs that the test:* suites drive, and sets $node24 and $pwsh to their folders.

as_root() { if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi; }

packages=(bubblewrap chromium fonts-noto-cjk git iproute2 libasound2 libgbm1 libgtk-3-0 libnss3 xauth xvfb)
# The desktop and the applications that computer use is tested on.
packages+=(at-spi2-core dbus gir1.2-gtk-3.0 mousepad python3-gi xdotool zenity)
# Clients of the proxy that holds a goal to a list of hosts.
packages+=(curl python3-pip)
# The projects that lanes are tested on.
packages+=(cargo make python3-pytest python3-setuptools python3-venv python3-wheel)
# Shells whose completion is tested.
packages+=(fish zsh)
# Wine runs Windows Node, and ld links one library for it.
packages+=(binutils wine wine64)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}"
fi
# What opens the documents that we write. Its recommended packages would bring Java.
office=(libreoffice-calc libreoffice-writer poppler-utils fonts-liberation)
if ! dpkg -s "${office[@]}" >/dev/null 2>&1; then
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${office[@]}"
fi

cache=${XDG_CACHE_HOME:-$HOME/.cache}/longhaul

# Usage: from_conda FOLDER PROGRAM PACKAGE. Prints the folder that holds the program.
from_conda() {
  [[ -x $cache/$1/bin/$2 ]] || micromamba create -yq -p "$cache/$1" -c conda-forge "$3" >&2
  echo "$cache/$1/bin"
}

node24=$(from_conda node24 node nodejs=24)
pwsh=$(from_conda pwsh pwsh powershell)

# Windows Node, with the Windows builds of our native packages at their locked versions, for Wine to run.
export WINDOWS_NODE=$cache/win WINEPREFIX=$cache/wine WINEDEBUG=-all
# A program that crashes must exit, and not wait in Wine's debugger.
export WINEDLLOVERRIDES='mshtml,winedbg.exe='
[[ -f $WINDOWS_NODE/node.exe ]] || micromamba create -yq -p "$WINDOWS_NODE" --platform win-64 -c conda-forge nodejs=22
locked() { node -p "'$1@' + require('./package-lock.json').packages['node_modules/$2'].version"; }
npm install --silent --force --no-save --no-audit --prefix "$WINDOWS_NODE/packages" \
  "$(locked @libsql/win32-x64-msvc libsql)" \
  "$(locked @napi-rs/canvas-win32-x64-msvc @napi-rs/canvas)" \
  "$(locked @napi-rs/keyring-win32-x64-msvc @napi-rs/keyring)" \
  "$(locked @vscode/ripgrep-win32-x64 @vscode/ripgrep)"
# Without mscoree Wine does not offer to download Mono. PowerShell needs it later, to load its own libraries.
[[ -d $WINEPREFIX ]] || { WINEDLLOVERRIDES='mscoree,mshtml=' wine wineboot -i && wine winecfg -v win10; }
# Node finds those builds here. NODE_PATH would not reach the document reader.
ln -sfn "$WINDOWS_NODE/packages/node_modules" "$WINEPREFIX/drive_c/users/$(id -un)/.node_modules"
# Wine 8 lacks a library from which those builds take random bytes. This one forwards to a function that it has.
random_library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives
if [[ ! -f $random_library.dll ]]; then
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$random_library.def"
  ld -m i386pep --shared --entry 0 -o "$random_library.dll" "$random_library.def"
fi
# Wine's powershell.exe does nothing. PowerShell 7 for Windows stands in for Windows PowerShell 5.1.
windows_powershell=$WINEPREFIX/drive_c/windows/system32/WindowsPowerShell/v1.0
if ! cmp -s "$windows_powershell"/{pwsh,powershell}.exe; then
  micromamba create -yq -p "$cache/win-pwsh" --platform win-64 -c conda-forge powershell=7.5
  cp -r "$cache/win-pwsh/powershell/." "$windows_powershell"
  cp "$windows_powershell"/{pwsh,powershell}.exe
fi

# Electron downloads its binary on first use. A machine that cannot reach it has this tool beside the checkout instead.
if [[ -x ../shared/tools/test-electron ]]; then
  ELECTRON_OVERRIDE_DIST_PATH=$(../shared/tools/test-electron)
  export ELECTRON_OVERRIDE_DIST_PATH
fi
