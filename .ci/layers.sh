#!/bin/sh
# Checks the files given, after showing that the check refuses what it should.
set -eu
rules=$(realpath "$(dirname "$0")/layers.awk")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

while read -r file line; do
    mkdir -p "$scratch/${file%/*}"
    echo "$line" >"$scratch/$file"
    if ! env -C "$scratch" awk -f "$rules" "$file" >"$scratch/said" &&
        grep -q "^$file:1: " "$scratch/said"; then
        continue
    fi
    echo "layers.awk lets $file say $line"
    exit 1
done <<'END'
src/base/a.c #include "node/engine_pool.h"
src/base/a.c #include <node/engine_pool.h>
src/base/a.c #include "../node/engine_pool.h"
src/cpu/a.c #include "lapack_compat/exports.h"
src/backend/cuda/batch/a.cu #include "backend/host/backend.h"
src/linalg/a.c #include "backend/cuda/backend.h"
src/engine/a.c #include "lapack_compat/exports.h"
src/tools/a.c #include "testing/support/tap.h"
src/unknown/a.c #include "base/view.h"
lapack_compat/a.c #include "device/queue.h"
src/plan/a.c if (call->routine != ROUTINE_GETRF)
src/plan/a.c case ROUTINE_GETRF:
END
awk -f "$rules" "$@"
