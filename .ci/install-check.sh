#!/usr/bin/env bash
# Installs vtg into empty projects as a user would, and runs it there. The git URL gets the last commit.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT

project() {
  mkdir "$work/$1" && cd "$work/$1"
  echo '{ "private": true }' > package.json
}

cd "$root"
npx --yes pnpm@10 build >/dev/null
npx --yes pnpm@10 -r pack --pack-destination "$work/packed" >/dev/null

project from-tarballs
npm install --no-audit --no-fund "$work"/packed/*.tgz @tensorflow/tfjs@4.22.0 typescript@5.9.3 @types/node@20
npx vtg demo --backend native --out demo | tail -n 2
cp "$root"/examples/*.mjs "$root"/.ci/consumer.* .
node find.mjs demo/run/model.safetensors demo/glove.txt demo/features test-0 'someone opens the book'
node check-layer.mjs
node consumer.cjs
npx tsc --strict --noEmit --skipLibCheck --module nodenext --target es2022 --lib esnext,dom consumer.mts

# The command's WebGPU path, which needs the two optional packages.
npm install --no-audit --no-fund @tensorflow/tfjs-backend-webgpu@4.22.0 webgpu@0.6
head -n 3 demo/test.jsonl > few.jsonl
best_windows() { timeout 120 npx vtg predict demo/run --queries few.jsonl --features demo/features --top 1 "$@" | sed 's/,[^,]*]].*$//'; }
best_windows --backend native > native.txt
best_windows --backend webgpu > webgpu.txt
test -s native.txt && diff native.txt webgpu.txt

project from-git
npm install --no-audit --no-fund "git+file://$root"
npx vtg predict ../from-tarballs/demo/run --queries ../from-tarballs/few.jsonl --features ../from-tarballs/demo/features --out preds.jsonl
npx vtg score --truth ../from-tarballs/few.jsonl --pred preds.jsonl
cp "$root/examples/check-layer.mjs" . && node check-layer.mjs
