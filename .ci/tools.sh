# Installs the programs that the test:* suites drive, and sets $node24 and $pwsh to their folders.

as_root() { if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi; }

packages=(bubblewrap chromium fonts-noto-cjk git iproute2 libasound2 libgbm1 libgtk-3-0 libnss3 xauth xvfb)
# The desktop and the form that computer use is tested on.
packages+=(at-spi2-core dbus gir1.2-gtk-3.0 python3-gi xdotool)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}"
fi

cache=${XDG_CACHE_HOME:-$HOME/.cache}/longhaul

# Usage: from_conda FOLDER PROGRAM PACKAGE. Prints the folder that holds the program.
from_conda() {
  [[ -x $cache/$1/bin/$2 ]] || micromamba create -yq -p "$cache/$1" -c conda-forge "$3" >&2
  echo "$cache/$1/bin"
}

node24=$(from_conda node24 node nodejs=24)
pwsh=$(from_conda pwsh pwsh powershell)

# Electron downloads its binary on first use. A machine that cannot reach it has this tool beside the checkout instead.
if [[ -x ../shared/tools/test-electron ]]; then
  ELECTRON_OVERRIDE_DIST_PATH=$(../shared/tools/test-electron)
  export ELECTRON_OVERRIDE_DIST_PATH
fi
