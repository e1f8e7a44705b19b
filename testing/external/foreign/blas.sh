#!/bin/bash
# The BLAS's own tests of level 3, in Fortran and through CBLAS, with every call offloaded.
set -u
# shellcheck source=testing/external/foreign/common.sh
. "$(dirname "$0")/common.sh"

debian_directories=(/usr/lib/*/blas)
blas_tests=$(realpath -m "${TEST_XBLAT_DIR:-${debian_directories[0]}}")

# The installed input, with other orders and without the routines that luge lacks.
parameters() { # parameters FILE ORDER...
    sed -E "s/^[0-9]+( +NUMBER OF VALUES OF N)/$(($# - 1))\\1/
        s/^[0-9 ]+( VALUES OF N)/${*:2} \\1/
        /^[a-zA-Z_]+(SYMM|HEMM|TRMM|R2K|symm|hemm|trmm|r2k)/s/ T / F /" "$blas_tests/$1"
}

test_program() { # test_program DEVICES xblat3?|x?cblat3
    local letter=${2:6:1} input=${2:6:1}blat3.in orders=(0 1 2 9) routines=(gemm trsm syrk)
    [[ $2 == xblat* ]] || letter=${2:1:1} input=${2:1:1}in3
    [[ $letter == [sd] ]] || routines+=(herk)
    [[ $1 == host* ]] || orders=(0 9) # a call costs far more on a GPU
    # The reference BLAS lies beside the programs.
    parameters "$input" "${orders[@]}" |
        LD_LIBRARY_PATH=$blas_tests${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
            preloaded "$1" 4 LD_PRELOAD="$with_blas" "$blas_tests/$2" >results
    local status=$?
    [[ $2 != xblat* ]] || cat "${letter}blat3.out" >>results

    # The programs exit with 0 even when tests fail. CBLAS's try both layouts.
    local passes=$((${#routines[@]} * 2))
    [[ $2 == xblat* ]] || passes=$((${#routines[@]} * 3))
    if [ $status != 0 ] || [ "$(grep -c ' PASSED THE ' results)" != $passes ] ||
        grep -q '\*\*\*\*' results; then
        head -n 60 results
        return 1
    fi
    all_offloaded "${routines[@]/#/$letter}"
}

need "the BLAS's test programs" test -x "$blas_tests/xblat3d"
run_on_backends test_program xblat3{s,d,c,z} x{s,d,c,z}cblat3
finish
