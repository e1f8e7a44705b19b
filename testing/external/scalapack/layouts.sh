#!/bin/bash
# ScaLAPACK's names give what ScaLAPACK does, in every layout, and whatever a rank lacks.
set -u
# shellcheck source=testing/external/scalapack/common.sh
. "$(dirname "$0")/common.sh"
example=$(realpath "$(dirname "$0")/../../../examples/distributed.f90")

all_layouts() { # all_layouts DEVICES REMOTE_RANKS
    check "$2" "LUGE_DEVICES=$1 TEST_FAULT=remote" "LUGE_DEVICES=$1" || return
    local routine
    for routine in p{s,d,c,z}{getrf,getrs,gesv,getri,potrf,potrs,posv,potri}; do
        [ "$(calls "routine=$routine .*route=device")" -gt 0 ] || ! echo "$routine was not taken" || return
    done
    [ "$(calls 'route=forwarded.*(reason=query|info=-)')" = "$(calls route=forwarded)" ]
}

# Two layouts make 28 calls with work to do, and each of four ranks logs them.
expect() { # expect NAME LOG_PATTERN PATTERN 'SETTING...' 'SETTING...'
    check "${@:3}" few >output 2>&1 && [ "$(calls "$2")" -ge 28 ] &&
        [ "$(calls route=device)" = "$([[ $2 = *root=* ]] && echo 112 || echo 0)" ]
    report $? "$1" || cat output luge.log | head -n 20 | sed 's/^/# /'
}

need "ScaLAPACK over Open MPI" has_mpi openmpi
cd "$scratch" || exit
launch openmpi env LD_PRELOAD="$scalapack" "$client" write expected >/dev/null
report $? "ScaLAPACK alone"
run_on_backends all_layouts none '[13]' '?'

on=LUGE_DEVICES=host off=LUGE_DEVICES=none no_gpu='LUGE_DEVICES=0 CUDA_VISIBLE_DEVICES='
for rank in 0 1 2 3; do
    expect "only rank $rank has devices" 'root=.* backend=host' $rank $on "$no_gpu"
    expect "rank $rank's devices fail" "reason=no-memory.*rank=$rank" $rank "$on LUGE_MEMORY=1K" $off
done
expect "no rank has a GPU" reason=no-device '?' "$no_gpu" ''
expect "the root's node has no room" 'no room for the whole' '?' "$on TEST_FAULT=no-room" ''
expect "small calls" reason=small '?' "$on LUGE_MIN_SIZE=" ''
expect "ranks that may lack luge" reason=ranks '?' "$on OMPI_NUM_APP_CTX=2" ''
expect "ranks that are known to have it" root=0 '?' "$on OMPI_NUM_APP_CTX=2 LUGE_EVERY_RANK=1" ''

if has gfortran command -v gfortran; then
    gfortran "$example" "$scalapack" -o distributed &&
        launch openmpi "$build/.libs/luge" run --devices=host --min-size=300 -- ./distributed 300 >output 2>&1 &&
        grep -q '^  device .* pdgesv' output && [ "$(grep -c 'rank [1-3]: 1 of ' output)" = 3 ]
    report $? "the example under luge run" || sed 's/^/# /' output
fi
finish
