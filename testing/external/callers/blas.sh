#!/bin/bash
# BLAS's names in every spelling, over real libraries of either width.
set -u
# shellcheck source=testing/external/callers/libraries.sh
. "$(dirname "$0")/libraries.sh"
export ASAN_OPTIONS=${ASAN_OPTIONS-}:verify_asan_link_order=0

# Calls of order 50 must run on the devices, and those of order 3 reach the library, each once.
is_split() { # is_split DEVICES BITS PREFIX SUFFIX
    local order
    : >luge.log
    for order in 3 50; do
        preloaded "$1" 8 LD_PRELOAD="$with_blas $lapack" "$split" \
            "$build/testing/external/callers/blas_client" "${@:2}" $order gemm trsm syrk gemm 2>&1
    done >results
    [ "$(grep -cx right results)" = 8 ] && logged 8 '' && was_split '' dgemm dtrsm dsyrk &&
        [ "$(LD_PRELOAD="$with_blas $lapack" "$build/testing/external/callers/blas_client" \
            "${@:2}" 3 gemm gemm trsm trsm syrk syrk 2>&1 | uniq)" = right ] && return
    echo "by the names ${3}d...$4"
    cat results
    return 1
}

over_library() { # over_library DEVICES LIBRARY
    choose "$2"
    is_split "$1" "$bits" '' _ && is_split "$1" "$bits" '' '' && is_split "$1" "$bits" cblas_ '' &&
        is_split "$1" 32 scipy_ _ && is_split "$1" 64 '' _64_ && is_split "$1" 64 '' _64 &&
        is_split "$1" 64 scipy_ _64_ && is_split "$1" "$bits" upper '' && is_split "$1" 64 upper _64
}

TEST_FOREIGN='' find_libraries openblas
[ "${TEST_FOREIGN-}" = skip ] || find_libraries reference openblas openblas64 mkl mkl64
run_on_backends over_library "${libraries[@]}"
finish
