appId: dev.longhaul.desktop
productName: Longhaul
icon: src/desktop/icon.png
directories:
  output: release
extraMetadata:
  main: dist/desktop.js
files:
  - bin
  - dist
  - "!dist/{cache,types}"
  - skills
  - src/session/backends/managed/pinned
# Commands, ripgrep, Pi and dsh are other programs, and cannot read inside an archive.
asar: false
# Every native module comes prebuilt.
npmRebuild: false
win:
  target: nsis
mac:
  target: dmg
  # With no signature at all, macOS calls the app damaged and shows none of its notifications.
  identity: "-"
  # It would refuse our native modules, which an ad-hoc signature cannot vouch for.
  hardenedRuntime: false
  category: public.app-category.developer-tools
linux:
  target: AppImage
  executableName: longhaul
  category: Development
