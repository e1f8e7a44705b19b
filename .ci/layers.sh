#!/bin/sh
# Checks the includes of the files given, after showing that the check refuses what it should.
set -eu
rules=$(realpath "$(dirname "$0")/layers.awk")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

while read -r file header; do
    mkdir -p "$scratch/${file%/*}"
    echo "#include $header" >"$scratch/$file"
    if ! env -C "$scratch" awk -f "$rules" "$file" >"$scratch/said" &&
        grep -q "^$file:1: " "$scratch/said"; then
        continue
    fi
    echo "layers.awk lets $file include $header"
    exit 1
done <<'END'
src/base/a.c "node/engine_pool.h"
src/base/a.c <node/engine_pool.h>
src/base/a.c "../node/engine_pool.h"
src/cpu/a.c "lapack_compat/intercept.h"
src/backend/cuda/batch/a.cu "backend/host/backend.h"
src/linalg/a.c "backend/cuda/backend.h"
src/engine/a.c "lapack_compat/intercept.h"
src/tools/a.c "testing/support/tap.h"
src/unknown/a.c "base/view.h"
lapack_compat/a.c "device/queue.h"
END
awk -f "$rules" "$@"
