#!/bin/sh
# luge bench --batch on the CPU route and host devices. Nothing here depends on how long anything
# takes.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"

bench() {
    "$luge" bench --batch --repeats=1 "$@"
}
on_devices='LUGE_DEVICES=host,host LUGE_MIN_SIZE=1 LUGE_STRICT=1'

exits 0 bench -n 3 && prints '^GPU: +none' && ! prints cuBLAS && ! prints 'host back end' &&
    prints '^geinv +d +3 +10000 +[0-9.]+ cpu +[0-9.]+ +[0-9]+ .* ok$' &&
    prints '^Lowest speed-up of luge over openblas: [0-9.]+ at d getrf n=3 count=10000; . of 1 '
verdict 'without a GPU: the CPU route beside OpenBLAS, and the lowest speed-up'

exits 0 bench --csv -r getrf,getrf_full,getc2,geinv,getri,getrs -p s,d,c,z -n 1-2,9 --count=2,300 \
    --nrhs=3 --extra-ld=2 --no-warm-up --variant="$on_devices" && [ "$(wc -l <"$out")" -eq 289 ] &&
    [ "$(rows 'is["status"] == "ok" && is["luge_ms"] > 0 && is["openblas_ms"] > 0')" -eq 288 ] &&
    [ "$(rows 'is["n"] == 9 && is["luge_ratio"] > 0 && is["peer_ratio"] > 0')" -eq 96 ]
verdict 'every routine in every precision, as CSV alone'
[ "$(rows 'is["variant"] == "" && is["route"] == "cpu"')" -eq 144 ] &&
    [ "$(rows 'is["variant"] == 1 && is["route"] == "device"')" -eq 144 ]
verdict 'the route is shown, and a variant can change it'
[ "$(rows '{ quotient = is["openblas_ms"] / is["luge_ms"] }
           (is["luge_over_openblas"] / quotient - 1) ^ 2 < 1e-9')" -eq 288 ]
verdict "the speed-up is the peer's time over luge's"
lowest=$(awk -F, '$1 == "getri" && (!low || $15 < low) { low = $15 }
                  END { printf "%.2f", low }' "$out")
grep -q "^Lowest speed-up of luge over openblas: $lowest at . getri .* of 48 are" "$err"
verdict 'the last lines name the lowest'

exits 0 bench --csv -r potrf,potrs -p s,d,c,z -n 9,40 --count=20 --repeats=1 &&
    [ "$(rows 'is["status"] == "ok" && is["luge_ratio"] > 0 && is["peer_ratio"] > 0')" -eq 16 ]
verdict "Cholesky's method"

exits 0 bench --csv -r geinv -p s,d,c,z -n 32,40 --count=20 --family=sweep_killer &&
    [ "$(rows 'is["status"] == "ok" && is["luge_ratio"] > 0')" -eq 8 ] &&
    complains 'Members: sweep_killer'
verdict '--family'

exits 0 env LUGE_LOG="$scratch/log" "$luge" bench --batch -r getc2 -n 50 --count=1 --repeats=2 &&
    [ "$(grep -c 'routine=dgetc2 m=50 n=50 ' "$scratch/log")" -eq 3 ]
verdict "a single getc2 is no batch, and the user's log is kept"

exits 0 bench -r getrf -n 2,16000000 --count=1000 && prints ' 2 +1000 .* ok$' &&
    prints ' 16000000 .* skipped$' && complains 'GiB do not fit'
verdict 'what is too large is skipped'

exits 1 bench --csv -r getrf -n 4 --count=9 \
    --variant='LUGE_DEVICES=0 LUGE_MIN_SIZE=1 LUGE_STRICT=1' &&
    [ "$(rows 'is["status"] == "FAILED" && is["luge_ms"] == "" && is["variant"] == 1')" -eq 1 ]
verdict 'a call that fails is not timed'

# spoilt ROUTINE VARIABLE=VALUE...
spoilt() {
    routine=$1
    shift
    env LD_PRELOAD="$top_builddir/testing/tools/.libs/faulty_luge.so" "$@" \
        "$luge" bench --batch -r "$routine" -n 6 --count=1000 --repeats=2
}
exits 0 spoilt getrf FAULTY_CALL=4 FAULTY_MEMBER=0
verdict 'a fault after the last call changes nothing'
for routine in getrf geinv getrs; do
    exits 1 spoilt $routine FAULTY_CALL=1 FAULTY_MEMBER=0 && prints 'FAILED$' &&
        exits 1 spoilt $routine FAULTY_CALL=3 FAULTY_MEMBER=999 &&
        complains "d $routine n=6 count=1000: luge FAILED: wrong result" && ! prints Lowest
    verdict "one wrong element in the first or last member fails $routine"
done
exits 1 spoilt getrf FAULTY_CALL=2 FAULTY_INFO=617 && complains 'INFO is 3 for member 617'
verdict "any member's INFO fails the benchmark"
exits 1 spoilt getrf_full && complains 'wrong result'
verdict 'partial pivoting does not pass for full'

refuses 'expected one of getrf, getrf_full, getc2, geinv, getri, getrs' -r gesv
refuses 'expected one of luge, openblas' -c cusolver
refuses 'expected one of random, sweep_killer' --family=hilbert
refuses 'leave out full pivoting' --family=sweep_killer -r getc2
refuses '--count: expected a whole number from 1' --count=0
refuses "--sizes: expected a whole number from 9 to 16777216, not '3'" -n 9-3
refuses "not ''" -n 9-
refuses "not '-9'" -n -9
refuses '--sizes: more than 1024' -n 1-2000
refuses 'needs luge' --variant=LUGE_THREADS=1 -c openblas
refuses 'choose one of --batch' --steps
exits 2 "$luge" bench --count=5 && complains '--count needs --batch'
verdict '--count needs --batch'
finish
