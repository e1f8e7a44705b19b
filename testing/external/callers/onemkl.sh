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

# Unlike other libraries, oneMKL has these names itself, and so gets the small calls by them.
upper_case() { # upper_case DEVICES LIBRARY:NAME[SUFFIX]
    local suffix=${2#*:NAME}
    choose "${2%:*}"
    [ -z "$suffix" ] || bits=64
    preloaded "$1" 16 "$split" LD_PRELOAD="$build/.libs/libluge.so $mkl" \
        "$build/testing/interpose/front/client" "bits=$bits" "suffix=$suffix" upper \
        n=3 all mkl n=50 all mkl >results || return
    [ "$(grep -c 'info=0 right$' results)" = 176 ] || ! cat results || return
    was_split "$provider" {s,d,c,z}{gesv,getr{f,i,s}{,_batch}} && logged 80 ''
}

need oneMKL test -f "$mkl"
run_on_backends batches mkl:{,_,_64,_64_} mkl64:{,_}
run_on_backends upper_case mkl:NAME{,_64} mkl64:NAME
finish
