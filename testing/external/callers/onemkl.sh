#!/bin/bash
# oneMKL's batch routines over the real oneMKL: a program prints the same with luge as without.
set -u
# shellcheck source=testing/external/callers/libraries.sh
. "$(dirname "$0")/libraries.sh"

batches() { # batches DEVICES LIBRARY:SUFFIX
    local suffix=${2#*:}
    choose "${2%:*}"
    [[ $suffix != _64* ]] || bits=64
    local client=("$build/testing/interpose/front/client" "bits=$bits" "suffix=$suffix" n=3 mkl n=50 mkl)
    LD_PRELOAD=$mkl "${client[@]}" >expected &&
        preloaded "$1" 16 "$split" LD_PRELOAD="$build/.libs/libluge.so $mkl" \
            "${client[@]}" >results && diff expected results || return
    [ "$(grep -c 'info=0 right$' results)" = 144 ] || ! cat results || return
    was_split "$provider" {s,d,c,z}getr{f,i,s}_batch && logged 48 ''
}

need oneMKL test -f "$mkl"
run_on_backends batches mkl:{,_,_64,_64_} mkl64:{,_}
finish
