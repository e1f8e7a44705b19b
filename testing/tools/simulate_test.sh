#!/bin/sh
# luge bench --simulate and --steps without a GPU. Only simulated times are compared.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"

simulate() {
    "$luge" bench --simulate "$@"
}

exits 0 simulate -n 8000 && prints '^Simulated server, not measured: [0-9]+ cores.* NVLink' &&
    prints 'built in, as there is no GPU' && ! prints ' measured ' &&
    [ "$(grep -Ec '^d (getrf|geinv) +8000 simulated server +[1-8] ' "$out")" -eq 16 ]
verdict 'the server and the rates are stated, and every row is labelled'

exits 0 simulate --csv -r getrf,getrf+getri,geinv,gesv,gesv-identity -n 1,5000 --gpus=1,3 &&
    complains 'Simulated server' && [ "$(wc -l <"$out")" -eq 21 ] &&
    [ "$(rows 'is["source"] == "simulated" && is["seconds"] > is["sweep_seconds"] &&
               is["sweep_seconds"] > 0 && is["limit"] != ""')" -eq 20 ]
verdict 'every routine as CSV alone; the sweep is shorter than the whole'
[ "$(rows 'is["gpus"] == 1 { one = is["seconds"] }
           is["gpus"] == 3 && (is["speedup"] * is["seconds"] / one - 1) ^ 2 < 1e-10')" -eq 5 ]
verdict 'the speed-up is over one GPU'

limited_by() {
    limit=$1
    shift
    exits 0 simulate --csv -r geinv -n 64000 --gpus=8 "$@" &&
        [ "$(rows "is[\"limit\"] ~ /$limit/")" -eq 1 ]
    verdict "with $* the limit is $limit"
}
limited_by 'broadcast .NVLink' --peer=1
limited_by 'load .host memory' --host-bandwidth=20
limited_by 'broadcast .host link' --gpus-per-link=8 --peer=pcie
limited_by 'cores' --cores=2

exits 0 env LUGE_MEMORY=1G "$luge" bench --simulate --csv -r geinv -n 16384 --gpus=1 &&
    [ "$(rows 'is["slabs"] > 1 && is["sweep_seconds"] == ""')" -eq 1 ]
verdict 'LUGE_MEMORY makes the simulated call stream'
exits 1 env LUGE_MEMORY=64K "$luge" bench --simulate -n 16384 && complains 'cannot simulate'
verdict 'a call that cannot fit is a failure'
exits 1 simulate -p z && complains 'rates for precision d only'
verdict 'no rates are made up for other precisions'

exits 0 env LUGE_TRACE="$scratch/trace" "$luge" bench --simulate -r geinv -n 3000 --gpus=2 &&
    grep -q '"simulated transfer"' "$scratch/trace" && grep -q '"receive"' "$scratch/trace"
verdict 'LUGE_TRACE gets the simulated timeline'

exits 0 simulate --csv --slowdown=50 -n 64000 && complains 'not measured: every kernel' &&
    [ "$(rows 'is["source"] == "simulated" && is["steal"] > 0.2 &&
               is["reached_percent"] >= 80 && is["reached_percent"] < 100')" -eq 2 ]
verdict 'beside a slow GPU the CPU gains most of what the two rates allow'
exits 0 simulate --csv --slowdown=50 -n 16384,32768 &&
    [ "$(rows '(is["n"] == 32768 || is["routine"] == "geinv") &&
               is["reached_percent"] >= 80')" -eq 3 ]
verdict 'and so it does with few steps, whose swaps and solves weigh more'
exits 0 simulate --csv --slowdown=1 -n 16384 &&
    [ "$(rows 'is["steal"] == 0 && is["seconds"] == is["unshared_seconds"]')" -eq 2 ]
verdict 'beside a fast one it costs nothing'

steps() {
    "$luge" bench --steps --repeats=1 --no-warm-up "$@"
}

export LUGE_DEVICES=host,host LUGE_BLOCK=96
exits 0 steps --csv -n 300 -p d,c --extra-ld=3 && complains 'no multi-GPU measurement' &&
    [ "$(rows 'is["source"] == "measured" && is["residual"] > 0 && is["residual"] < 30')" -eq 12 ]
verdict 'every step gives a right inverse'
[ "$(rows 'is["source"] == "measured" && is["block"] == (is["step"] < 3 ? 256 : 96) &&
           is["devices"] == (is["step"] < 4 ? 1 : 2)')" -eq 12 ]
verdict 'the block widens at step 3, and devices join at step 4'
[ "$(rows 'is["source"] == "simulated" && is["step"] == 4 && is["devices"] == 4')" -eq 1 ]
verdict "step 4's gain on four GPUs is simulated"
exits 1 env LUGE_MEMORY=400K LUGE_BLOCK=16 "$luge" bench --steps -n 300 --repeats=1 &&
    complains 'step 3 FAILED: it took two-sweeps'
verdict 'another method is not timed as Gauss-Jordan'

bench() {
    "$luge" bench "$@"
}
refuses 'choose one of' --steps --simulate
refuses '--cores needs --simulate' --cores=4
refuses '--slowdown needs --simulate' --steps --slowdown=2
refuses 'at most 16' --simulate --gpus=2,17
refuses 'expected none, pcie or' --simulate --peer=0
refuses 'from 1' --simulate --gpus-per-link=0
refuses 'neither --contenders' --simulate -c luge
refuses 'no --routines' --steps -r getrf
finish
