#!/usr/bin/env bash
# Packs vtg, installs it into empty projects as a user would, and runs it there. The git URL gets the last commit.
# `install-check.sh [PART...]` runs some parts. Each needs those before it, so keep their files by setting VTG_WORK.
# With VTG_BUILT set, it packs the build as it is.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
work="${VTG_WORK:-$(mktemp -d)}"
mkdir -p "$work" && : > "$work/asked.log"

# Every @vtg name goes to a registry that only writes down the request.
read -r registry < <(exec node "$root/.ci/registry-trap.mjs" "$work/asked.log")
trap_pid=$!
printf '@vtg:registry=%s\naudit=false\nfund=false\nprefer-offline=true\n' "$registry" > "$work/npmrc"
trap 'kill "$trap_pid"; [ -n "${VTG_WORK:-}" ] || rm -rf "$work"' EXIT

# `on 22 COMMAND...` runs a command with that version of Node, and the npm that comes with it.
on() {
  local prefix="$root/.cache/node-$1"
  [ -x "$prefix/bin/node" ] ||
    micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "nodejs=$1"
  PATH="$prefix/bin:$PATH" npm_config_globalconfig="$work/npmrc" "${@:2}"
}
pnpm="$root/node_modules/.bin/pnpm"
tiny_models=("$root"/packages/{models/test/fixtures/bert,pipeline/test/fixtures/text-model})

project() {
  rm -rf "${work:?}/$1" && mkdir "$work/$1" && cd "$work/$1"
  echo '{ "private": true }' > package.json
}

# `use MODEL NODE_VERSION...`: what every install must do.
use() {
  cp -r "$root"/.ci/consumer/* "${tiny_models[@]}" .
  node "$root/.ci/type-check.mjs"
  for version in "${@:2}"; do
    echo "Node $(on "$version" node --version)"
    on "$version" bash use.sh "$1"
  done
}

part_pack() {
  cd "$root"
  [ -n "${VTG_BUILT:-}" ] || "$pnpm" build &> "$work/build.log" || { cat "$work/build.log"; return 1; }
  "$pnpm" --filter '@vtg/*' pack --pack-destination "$work/packed" >/dev/null
}

part_packages() { node "$root/.ci/package-check.mjs" "$work/packed"; }

# An empty log proves something only if both installers do ask the trap for a name that they lack.
part_trap() {
  project trap
  on 20 npm install @vtg/by-npm &>/dev/null || true
  on 22 "$pnpm" add @vtg/by-pnpm &>/dev/null || true
  diff <(sort -u "$work/asked.log") <(printf '/@vtg/by-%s\n' npm pnpm)
  : > "$work/asked.log"
}

part_npm() {
  project npm
  on 20 npm install "$work"/packed/*.tgz @tensorflow/tfjs@4.22.0
  use f2g 20 22 24
  test -s node_modules/@vtg/pipeline/sample/sample.mp4
}

part_pnpm() {
  project pnpm
  on 22 "$pnpm" add --reporter=append-only "$work"/packed/*.tgz @tensorflow/tfjs@4.22.0
  use hero 22
}

part_git() {
  project git
  on 24 npm install "git+file://$root"
  use vslnet 24
  on 24 node find.mjs node_modules/vtg/packages/pipeline/sample/sample.mp4
  on 24 node library.cjs
}

# The models that the npm and pnpm projects trained must give the same moments in Chromium, and on Dawn.
part_browser() {
  project browser
  cp -r "$root"/.ci/vite-app/* .
  on 22 npm install "$work"/packed/*.tgz @tensorflow/tfjs{,-backend-webgpu}@4.22.0 vite@7 webgpu@0.6
  mkdir public && cp -r ../npm/data public/f2g && cp -r ../pnpm/data public/hero
  cp -r "${tiny_models[@]}" public/
  on 22 node sizes.mjs
  # esbuild resolves packages more strictly than Vite.
  on 22 node_modules/.bin/esbuild src/main.mjs --bundle --format=esm --log-level=error --outfile=esbuild.js
  on 22 node_modules/.bin/vite build
  on 22 node "$root/.ci/browser-check.mjs"
}

[ $# -gt 0 ] || set -- pack packages trap npm pnpm git browser
for part; do
  printf '\n-- %s (%d s)\n' "$part" "$SECONDS"
  "part_$part"
  if [ -s "$work/asked.log" ]; then
    printf 'A registry was asked for:\n%s\n' "$(sort -u "$work/asked.log")" >&2
    exit 1
  fi
done
printf '\n-- Passed (%d s)\n' "$SECONDS"
