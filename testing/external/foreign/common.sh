# shellcheck shell=bash
# Shared by the scripts that run other projects' test suites with libluge.so preloaded.
# shellcheck source=testing/support/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../support/tap.sh"

build=$(realpath "${top_builddir:-.}")
gpu_devices='0 0,0,0'
# shellcheck disable=SC2034 # for the scripts that preload BLAS's names too
with_blas="$build/.libs/libluge.so $build/.libs/libluge-blas.so"

debian_directories=(/usr/lib/*/lapack)
# shellcheck disable=SC2034 # for the scripts that run LAPACK's programs
lapack_tests=$(realpath -m "${TEST_XLINTST_DIR:-${debian_directories[0]}}")

# Sets $python, and has it find the package in the source and the library in the build.
use_python_package() {
    python=${TEST_PYTHON:-python3}
    [[ $python != */* ]] || python=$(realpath --no-symlinks -m "$python")
    source=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
    export PYTHONPATH=$source/python PYTHONPYCACHEPREFIX=$scratch/bytecode PATH=$build/.libs:$PATH
    export LD_LIBRARY_PATH=$build/.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# Reports a skip or a failure, and fails itself, unless COMMAND finds what a suite needs.
has() { # has WHAT COMMAND...
    if [ "${TEST_FOREIGN-}" = skip ]; then
        skip "$1" "TEST_FOREIGN=skip"
    elif "${@:2}" >&2; then
        return
    elif [ "${TEST_FOREIGN-}" = require ]; then
        report 1 "$1: not found"
    else
        skip "$1" "not found"
    fi
    return 1
}

# The same, but ends the script.
need() { # need WHAT COMMAND...
    has "$@" || finish_early
}

# The suites' matrices are tiny, so the threshold and the block are too. One thread each keeps
# jobs that run side by side out of each other's way.
preloaded() { # preloaded DEVICES BLOCK COMMAND...
    env LD_PRELOAD="$build/.libs/libluge.so" LUGE_DEVICES="$1" LUGE_BLOCK="$2" LUGE_MIN_SIZE=1 \
        LUGE_STRICT=1 LUGE_LOG="$PWD/luge.log" LUGE_THREADS=1 OPENBLAS_NUM_THREADS=1 "${@:3}"
}

# Succeeds if each ROUTINE (a regular expression) ran on the devices, or for a norm on luge's
# threads, and no call with any arithmetic to do went elsewhere.
all_offloaded() { # all_offloaded ROUTINE...
    local routine count
    for routine; do
        count=$(grep -Ec "^luge: routine=$routine .* route=(device|cpu)" luge.log) || {
            echo "$routine never ran in luge"
            return 1
        }
        echo "$routine: $count calls in luge"
    done
    ! grep '^luge: routine=' luge.log |
        grep -Ev ' route=device|lan(ge|sy|he) .* route=cpu| route=forwarded reason=(empty|query|bad-argument|not-finite)' | head | grep .
}

# Runs `JOB DEVICES ITEM` for every pair, each in an empty directory. Jobs on a GPU mostly wait
# for it, so they run side by side.
run_jobs() { # run_jobs JOB 'DEVICES...' ITEM...
    local devices item names=() pids=() i
    for devices in $2; do
        for item in "${@:3}"; do
            names+=("$item with LUGE_DEVICES=$devices")
            mkdir "$scratch/${names[-1]}"
            (cd "$scratch/${names[-1]}" && "$1" "$devices" "$item" >output 2>&1) &
            pids+=($!)
            [[ $devices != host* ]] || wait $!
        done
    done
    for i in "${!pids[@]}"; do
        wait "${pids[i]}"
        report $? "${names[i]}"
        sed 's/^/# /' "$scratch/${names[i]}/output"
    done
}

run_on_backends() { # run_on_backends JOB ITEM...
    [ "${TEST_BACKEND-}" = gpu ] || run_jobs "$1" host,host,host "${@:2}"
    run_on_gpu "$@"
}

run_on_gpu() { # run_on_gpu JOB ITEM...
    local obstacle
    [ "${TEST_BACKEND-}" != host ] || return 0
    if obstacle=$("$build/testing/support/find_gpu"); then
        run_jobs "$1" "$gpu_devices" "${@:2}"
    elif [ "${TEST_BACKEND-}" = gpu ]; then
        report 1 "on the GPU: $obstacle"
    else
        skip "on the GPU" "$obstacle"
    fi
}
