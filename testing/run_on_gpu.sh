#!/bin/bash
# Runs the GPU half of the tests from a finished build, without make or a compiler, so
# that the build may come from another machine.
set -u
suites=(engine green cuda_limits cuda_shapes contract device_memory cuda_guest hosts full_card ranks batch accuracy
    emulated symmetric properties soak huge lapack blas getc2 python package lapacke compiled interpreted onemkl
    layouts cusolvermp resident)
if [ $# = 0 ]; then
    echo "usage: $0 BUILD_DIRECTORY [SUITE]..." >&2
    echo "suites: ${suites[*]}; and, only if named, memcheck racecheck batch:GROUP" >&2
    exit 2
fi
top_builddir=$(realpath "$1")
export top_builddir TEST_BACKEND=gpu LUGE_DEFAULTS=none LUGE_TUNING=${LUGE_TUNING:-none}
shift
[ $# -gt 0 ] || set -- "${suites[@]}"

# Most of their time goes to the CPU's checking of results.
run_groups_at_once() { # run_groups_at_once PROGRAM [WRAPPER]...
    local groups group outputs child children=() failed=0
    groups=$("$1" --list) && outputs=$(mktemp -d) || return 1
    for group in $groups; do
        OPENBLAS_NUM_THREADS=2 "${@:2}" "$1" "$group" >"$outputs/$group" 2>&1 &
        children+=($!)
    done
    for child in "${children[@]}"; do
        wait "$child" || failed=1
    done
    cat "$outputs"/*
    rm -r "$outputs"
    return $failed
}

run_engine_tests() {
    local name failed=0
    for name in queue seeded trace batch_seeded peer; do
        "$top_builddir/testing/unit/engine/${name}_test" || failed=1
    done
    return $failed
}

run_suite() { # run_suite NAME
    local contract=$top_builddir/testing/routines/contract
    case $1 in
    engine) run_engine_tests ;;
    green) "$top_builddir/testing/unit/green/green_test" ;;
    cuda_limits | cuda_shapes) "$top_builddir/testing/unit/cuda/${1#cuda_}_test" ;;
    contract | device_memory | cuda_guest) "$contract/$1_test" ;;
    full_card) "$top_builddir/testing/interpose/faults/full_card_test" ;;
    ranks) "$(dirname "$0")/unit/ranks/one_card.sh" ;;
    hosts) "$top_builddir/testing/interpose/hosts/hosts_test" ;;
    batch) run_groups_at_once "$contract/batch_test" ;;
    batch:*) "$contract/batch_test" "${1#batch:}" ;;
    memcheck | racecheck)
        TEST_BATCH_QUICK=1 run_groups_at_once "$contract/batch_test" \
            "${TEST_COMPUTE_SANITIZER:-compute-sanitizer}" --tool "$1" --target-processes all \
            --error-exitcode 1 --print-limit 5
        ;;
    properties) "$top_builddir/testing/routines/properties/property_test" ;;
    soak) TEST_SOAK_PAIR=1 timeout "${TEST_SOAK_SECONDS:-120}" "$top_builddir/testing/interpose/soak/soak" ;;
    emulated) LUGE_EMULATION=on "$top_builddir/testing/routines/numerics/accuracy_test" ;;
    accuracy | huge | symmetric) "$top_builddir/testing/routines/numerics/$1_test" ;;
    lapacke | compiled | interpreted | onemkl) "$(dirname "$0")/external/callers/$1.sh" ;;
    layouts | cusolvermp) "$(dirname "$0")/external/scalapack/$1.sh" ;;
    package) "$(dirname "$0")/python/package.sh" ;;
    resident) "$(dirname "$0")/install/resident.sh" ;;
    *) "$(dirname "$0")/external/foreign/$1.sh" ;;
    esac
}

status=0
for name; do
    SECONDS=0
    result=passed
    output=$(run_suite "$name" 2>&1) || result=FAILED status=1
    grep -E '^ok .*# SKIP' <<<"$output"
    if [ $result = passed ] && ! grep '^ok ' <<<"$output" | grep -qv '# SKIP'; then
        result=skipped
    fi
    if [ $result != FAILED ]; then
        grep -E '^(=.* SUMMARY|# soak|# share)' <<<"$output"
    else
        grep -v '^ok ' <<<"$output"
    fi
    echo "$name $result: $(grep -c '^ok ' <<<"$output") ok in $SECONDS s"
done
exit $status
