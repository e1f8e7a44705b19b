#!/bin/sh
# The real engine, when it or something that it needs is missing or damaged.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

engine=$top_builddir/.libs/libluge-engine.so
calls='dgesv dgetc2 count=1 native dgetrf_batch_strided'

# falls_back NAME 'SETTINGS' PATTERN: a call of each kind ends on the CPU, or in an error.
falls_back() {
    run "LUGE_MIN_SIZE=1 $2" "$calls"
    check "$1: the CPU does each call" 4 out 'info=0 right' 0 err . 4 log "$3"
    run "LUGE_MIN_SIZE=1 LUGE_STRICT=1 $2" "$calls"
    check_end "$1: under LUGE_STRICT the first ends the program" 0 out info= 1 err "$3"
}

# without LIBRARY: an engine that needs a library which is nowhere in its place.
without() {
    LC_ALL=C sed "s/$1\\.so/$1.no/g" "$engine" >damaged
    isolate "without-$1" damaged
    falls_back "no $1" '' "reason=no-engine .*$1"
}

if grep -q '^#define LUGE_WITH_CUDA' "$top_builddir/config.h"; then
    mkdir no-driver
    : >no-driver/libcuda.so.1
    falls_back "a driver that does not load" "LD_LIBRARY_PATH=$scratch/no-driver:${LD_LIBRARY_PATH:-}" \
        'reason=no-device .*driver is missing'
    falls_back "an old driver" \
        "LD_LIBRARY_PATH=$top_builddir/testing/interpose/front/driver/.libs:${LD_LIBRARY_PATH:-}" \
        'reason=no-device .*too old'
    if "$top_builddir/testing/support/find_gpu" >/dev/null; then
        mkdir no-cublas
        touch no-cublas/libcublas.so.12 no-cublas/libcublas.so.13
        falls_back "a cuBLAS that does not load" \
            "LD_LIBRARY_PATH=$scratch/no-cublas:${LD_LIBRARY_PATH:-}" 'reason=no-device .*libcublas'
    else
        skip "a cuBLAS that does not load" "it is loaded only for a GPU"
    fi
else
    falls_back "a build without CUDA" '' 'reason=no-device .*without CUDA'
    skip "the driver and cuBLAS" "built without CUDA"
fi
without libhwloc

for bytes in 0 40 5000 100000; do
    head -c $bytes "$engine" >damaged
    isolate "first-$bytes" damaged
    falls_back "the engine's first $bytes bytes" '' 'reason=no-engine .*libluge-engine.so'
done
isolate script "$top_srcdir/testing/interpose/front/common.sh"
falls_back "an engine that is no library" '' 'reason=no-engine .*libluge-engine.so'
isolate stranger "$built/libmock_lapack.so"
falls_back "another library in its place" '' 'reason=no-engine .*luge_engine'
finish
