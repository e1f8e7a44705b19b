#!/bin/bash
# LAPACK's tests of generalised eigenproblems, which rest on ?getc2, with every call offloaded.
set -u
# shellcheck source=testing/external/foreign/common.sh
. "$(dirname "$0")/common.sh"

# The installed input, less ?GV's section: it never reaches ?getc2, and fails over some BLAS.
parameters() { # parameters LETTER
    awk '/^[SDCZ][A-Z][A-Z] +Data for/ { skips = $1 ~ /GV/ } !skips' "$lapack_tests/$1gd.in"
}

test_program() { # test_program DEVICES xeigtst?
    local letter=${2#xeigtst}
    parameters "$letter" >input || return
    # The reference LAPACK lies beside the programs.
    LD_LIBRARY_PATH=$lapack_tests${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
        preloaded "$1" 8 "$lapack_tests/$2" <input >results
    local status=$?

    # The programs exit with 0 even when tests fail.
    if [ $status != 0 ] || [ "$(grep -c 'passed the threshold' results)" != 6 ] ||
        [ "$(grep -c 'passed the tests of the error exits' results)" != 5 ]; then
        head -n 100 results
        return 1
    fi
    grep 'passed the threshold' results
    all_offloaded "${letter}getc2"
}

need "LAPACK's test programs and their input" \
    test -x "$lapack_tests/xeigtstd" -a -f "$lapack_tests/dgd.in"
gpu_devices=0 # one matrix takes one device
run_on_backends test_program xeigtst{s,d,c,z}
finish
