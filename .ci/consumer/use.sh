#!/usr/bin/env bash
# `use.sh MODEL`, in a project that has vtg installed: imports it, then trains and predicts, with the Node on the PATH.
set -euo pipefail
model="$1"

# Runs Node, which must print just this, and on stderr nothing but the banner of tfjs's cpu backend.
expect() {
  local wanted="$1" printed
  shift
  printed="$(node "$@" 2>&1 | sed -E '/^(=+|Hi, looks like you are running TensorFlow\.js in Node\.js\..*)?$/d')" &&
    [ "$printed" = "$wanted" ] && return
  printf 'node %s printed:\n%s\n' "$*" "$printed" >&2
  return 1
}

expect 4,32 layer.mjs
expect 4,32 layer.cjs
expect '14 entries' --enable-source-maps --no-experimental-require-module mixed.cjs # As before Node 20.19.

rm -rf data && node make-data.mjs
shared=(--features data/features --backend native --threads 1)
node_modules/.bin/vtg train "${shared[@]}" --model "$model" --train data/train.jsonl --val data/val.jsonl \
  --text data/glove.txt --out data/run --epochs 2 --set model.dim=16 --set model.heads=2 2>&1 | tail -n 3
node_modules/.bin/vtg predict data/run "${shared[@]}" --queries data/test.jsonl --top 3 --out data/predictions.jsonl
[ "$(grep -c '"pred_relevant_windows":\[\[' data/predictions.jsonl)" = 3 ]
