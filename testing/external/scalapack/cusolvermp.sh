#!/bin/bash
# The cuSOLVERMp route gives what ScaLAPACK does: on four ranks against a stand-in library, whatever
# goes wrong there, and on one rank with the real library and a GPU.
set -u
# shellcheck source=testing/external/scalapack/common.sh
. "$(dirname "$0")/common.sh"
export LUGE_SCALAPACK=cusolvermp

# The other calls are inverses, transposed solves and upper triangles, which this route leaves.
has_taken_all() {
    local routine
    for routine in p{s,d,c,z}{getrf,getrs,gesv,potrf,potrs,posv}; do
        [ "$(calls "routine=$routine .*method=cusolvermp")" -gt 0 ] || ! echo "$routine was not taken" || return
    done
}

expect() { # expect NAME LOG_PATTERN RANK SETTING [TAKEN]
    check "$3" "$stand_in $4" "$stand_in" few >output 2>&1 && [ "$(calls "$2")" -gt 0 ] &&
        [ "$(calls "method=cusolvermp")" = "${5:-0}" ]
    report $? "$1" || cat output luge.log | head -n 20 | sed 's/^/# /'
}

with_stand_in() {
    launch openmpi env LD_PRELOAD="$scalapack" "$client" write expected >/dev/null
    stand_in="LD_LIBRARY_PATH=$build/testing/external/scalapack/.libs:$LD_LIBRARY_PATH CUDA_VISIBLE_DEVICES="
    check '?' "$stand_in" '' && has_taken_all && [ "$(calls 'cannot use')" -gt 0 ] && [ "$(calls 'failed its check')" = 0 ]
    report $? "every layout" || grep -v method=cusolvermp luge.log | head -n 20 | sed 's/^/# /'
    for rank in 0 3; do
        expect "rank $rank's GPU is lost while the others wait" "status 7" $rank TEST_FAULT=lost
        expect "rank $rank has no room for the workspace" "does not fit" $rank TEST_FAULT=no-work
    done
    expect "a rank has no GPU" "finds no GPU" 1 TEST_FAULT=no-gpu
    expect "two ranks have one GPU" "a GPU for each rank" 2 TEST_FAULT=one-gpu
    expect "a rank's part is over LUGE_MEMORY" "does not fit" 2 LUGE_MEMORY=1
    expect "a rank lacks the library" "libcusolverMp" 1 "LD_LIBRARY_PATH=$build/.libs"
    expect "wrong results" "failed its check" '?' TEST_FAULT=wrong
    check '?' "$stand_in TEST_FAULT=wrong-pivots" '' few && [ "$(calls 'p.(getrf|gesv) .*method=')" = 0 ] &&
        [ "$(calls 'failed its check')" -gt 0 ]
    report $? "wrong pivots"
}

on_one_rank() { # on_one_rank DEVICES NAME
    local -x TEST_RANKS=1
    launch openmpi env LD_PRELOAD="$scalapack" "$client" write expected one >/dev/null &&
        launch openmpi env LUGE_DEVICES="$1" LD_PRELOAD="$with_scalapack $scalapack" "$client" check expected one &&
        has_taken_all && return
    grep -v method=cusolvermp luge.log | head -n 20
    return 1
}

need "ScaLAPACK over Open MPI" has_mpi openmpi
cd "$scratch" || exit
[ "${TEST_BACKEND-}" = gpu ] || with_stand_in
gpu_devices=0
if LD_PRELOAD=libcusolverMp.so.0 env true 2>&1 | grep -q .; then
    skip "the real cuSOLVERMp" "not found"
else
    run_on_gpu on_one_rank "the real cuSOLVERMp"
fi
finish
