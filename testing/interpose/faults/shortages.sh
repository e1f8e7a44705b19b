#!/bin/sh
# Each of luge's allocations and thread creations fails in turn: alone, and with all that follow.
# On host devices, device and pinned memory are among those allocations.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

if readelf -d "$luge" | grep -q 'lib[a-z]*san\.so'; then
    skip "shortages" "a sanitizer has the allocator"
    finish_early
fi
# CUDA's runtime makes hundreds of allocations of its own as it loads, and checks few of them.
isolate host_only "$top_builddir/testing/interpose/faults/.libs/host_engine.so"
lapack="$openblas $top_builddir/testing/interpose/faults/.libs/libshortage.so"
common='LUGE_DEVICES=host LUGE_MIN_SIZE=1 LUGE_THREADS=3 LUGE_BLOCK=2 OPENBLAS_NUM_THREADS=1 HWLOC_PLUGINS_PATH=/nowhere'
forever=1000000

# sweep KIND COUNT 'SETTINGS' 'STEPS' MATRICES: one run for each request. Their files are joined.
sweep() {
    run "$common $3 SHORTAGE_OF=$1" "$4"
    requests=$(sed -n 's/^requests=//p' out)
    answers=$(($5 * requests))
    : >outs; : >errs; : >logs
    for first in $(seq "$requests"); do
        run "$common $3 SHORTAGE_OF=$1 SHORTAGE_FIRST=$first SHORTAGE_COUNT=$2" "$4"
        sed "s/\$/ at $first/" out >>outs
        cat err >>errs
        cat log >>logs
    done
    mv outs out; mv errs err; mv logs log
    grep -Em 1 "reason=no-$1" log >first_reason
}

for case in 1:dgesv '2:dgetri dgetc2' '6:count=3 native dgetrf_batch'; do
    calls=${case#*:}
    sweep memory 1 '' "$calls" "${case%%:*}"
    check "$calls: right without any one of $requests allocations" \
        "$answers" out 'info=0 right' 0 err . 1 first_reason .
done
sweep memory $forever '' dgesv 1
check "dgesv: right when memory runs out for good at any of them" \
    "$answers" out 'info=0 right' 0 err . 1 first_reason .
sweep memory 1 LUGE_STRICT=1 'suffix=_64_ bits=64 dgetrf' 1
sed -i 's/^exit status 1 /ended /' out
check "under LUGE_STRICT it is right, or ends the program" \
    "$answers" out 'info=0 right|^ended' "$(grep -c ^ended out)" err . 1 first_reason .

for count in 1 $forever; do
    sweep threads "$count" '' 'dgesv dgetc2 n=32 count=300 native' 302
    check "right when $count of $requests threads cannot start, from each on" \
        "$answers" out 'info=0 right' 0 err . 1 first_reason .
done
run "$common SHORTAGE_OF=threads SHORTAGE_FIRST=1 SHORTAGE_COUNT=1 LUGE_STRICT=1" 'count=1 native dgesv'
check "under LUGE_STRICT that is an error, and the next call is offloaded" \
    1 out result=-1005 1 out 'info=0 right' 1 err reason=no-threads 1 log route=device
finish
