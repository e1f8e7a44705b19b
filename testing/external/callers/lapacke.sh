#!/bin/bash
# LAPACKE's names: a program prints the same with luge as without, whatever it gets wrong.
set -u
# shellcheck source=testing/external/callers/libraries.sh
. "$(dirname "$0")/libraries.sh"
client=$build/testing/external/callers/lapacke_client
export ASAN_OPTIONS=${ASAN_OPTIONS-}:verify_asan_link_order=0:allocator_may_return_null=1

# Runs the client with $lapacke and without luge, into the file `expected`. Sets `calls`.
expect() { # expect ARGUMENT...
    OPENBLAS_NUM_THREADS=1 LD_PRELOAD="$lapacke $lapack" "$client" "$@" >expected &&
        calls=$(grep -c ' info=' expected)
}

# The same under luge and over LIBRARIES. Each call leaves one line in the log.
matches() { # matches DEVICES LIBRARIES SETTING ARGUMENT...
    : >luge.log
    preloaded "$1" 8 LD_PRELOAD="$build/.libs/libluge.so $2" LUGE_STRICT=0 "$3" \
        "$client" "${@:4}" >results || return
    diff expected results | head -n 20 | grep . && return 1
    logged "$calls" ''
}

over_lapacke() { # over_lapacke DEVICES LIBRARY[_64]
    local suffix=
    choose "${2%_64}"
    # Only oneMKL's Intel interface has these names.
    [[ $2 != *_64 ]] || bits=64 suffix=_64 MKL_INTERFACE_LAYER=LP64
    local both="$lapacke $lapack" call=("$bits" "$suffix")
    expect "${call[@]}" &&
        matches "$1" "$both" LUGE_MIN_SIZE=1 "${call[@]}" && logged 176 route=device &&
        logged 4 'route=forwarded reason=no-memory info=-1011' &&
        matches "$1" "$both" LUGE_MIN_SIZE=1000 "${call[@]}" && logged 0 route=device || return
    # Tiny calls take a path of their own when there is no log.
    LD_PRELOAD="$build/.libs/libluge.so $both" OPENBLAS_NUM_THREADS=1 LUGE_DEVICES=none \
        "$client" "${call[@]}" | diff expected - || return

    # A device that is too small: the call goes on as it came.
    expect "${call[@]}" none singular &&
        matches "$1" "$both" LUGE_MEMORY=1 "${call[@]}" none singular &&
        logged "$calls" 'route=forwarded reason=no-memory' || return

    local -x LAPACKE_NANCHECK=0
    expect "${call[@]}" nan-a nan-b &&
        matches "$1" "$both" LUGE_MIN_SIZE=1 "${call[@]}" nan-a nan-b &&
        logged "$calls" route=device
}

# luge stands in for the reference LAPACKE, but leaves its messages off stdout.
without_lapacke() { # without_lapacke DEVICES no-lapacke:BITS[:SUFFIX]
    local width suffix setting
    IFS=: read -r _ width suffix <<<"$2"
    choose reference
    [ "$width$suffix" != 64 ] || choose openblas64
    # Not "empty": LAPACK 3.11 refuses an empty getri the workspace that it has itself asked for.
    local faults=(none large singular nan-a nan-b layout order lda ldb trans query lwork memory)
    local -x LAPACKE_NANCHECK
    for LAPACKE_NANCHECK in 1 0; do
        expect "$bits" '' "${faults[@]}" || return
        sed -i -E '/^(Wrong parameter|Not enough memory)/d' expected
        for setting in LUGE_MIN_SIZE=1000 LUGE_MIN_SIZE=1; do
            matches "$1" "$lapack" $setting "$width" "$suffix" "${faults[@]}" || return
        done
        grep -q route=device luge.log || return
        faults=(nan-a nan-b)
    done
    LD_PRELOAD="$build/.libs/libluge.so $lapack" "$client" "$width" "$suffix" empty >results &&
        [ "$(grep -c ' info=0 ' results)" = 64 ]
}

if [ "${TEST_FOREIGN-}" = skip ]; then # the only test of this code, so the sanitizers get a part
    TEST_FOREIGN='' find_libraries reference
else
    find_libraries reference openblas openblas64 mkl mkl64
fi
stand_ins=()
[[ ${libraries[*]} != *reference* ]] || stand_ins+=(no-lapacke:{32,64:_64,64:64_})
[[ ${libraries[*]} != *openblas64* ]] || stand_ins+=(no-lapacke:64)
[[ ${libraries[*]} != *mkl* ]] || libraries+=(mkl_64)
run_on_backends over_lapacke "${libraries[@]}"
run_on_backends without_lapacke "${stand_ins[@]}"
finish
