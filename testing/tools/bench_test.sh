#!/bin/sh
# luge bench on the host back end. Nothing here depends on how long anything takes.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"

bench() {
    "$luge" bench --no-memory --repeats=2 "$@"
}

exits 0 bench -n 70 && prints '^GPU: +none \(.+\)' && prints '^OpenBLAS: OpenBLAS [0-9]' &&
    prints 'host back end' && prints '^d getrf\+getri +70 openblas +[0-9]' && ! prints cusolver &&
    complains '[4/4]'
verdict 'without a GPU: a header that says so, a table, and progress on stderr'

exits 0 bench --csv -r getrf,getrf+getri,geinv,gesv,gesv-identity -p s,d,c,z -n 1,70 --nrhs=3 \
    --extra-ld=5 --no-warm-up && [ "$(wc -l <"$out")" -eq 81 ] &&
    [ "$(rows 'is["status"] == "ok" && is["seconds"] > 0 && is["ld"] == is["n"] + 5')" -eq 80 ]
verdict 'every routine in every precision, as CSV alone'
[ "$(rows 'is["routine"] == "gesv" && is["nrhs"] == 3')" -eq 16 ]
verdict '--nrhs'
near='function near(x, y) { return x > 0.999 * y && x < 1.001 * y }'
[ "$(rows "$near"' is["routine"] == "geinv" && is["precision"] == "z" &&
           near(is["gflops"] * is["seconds"] * 1e9, 8 * is["n"] ^ 3)')" -eq 4 ]
verdict 'a complex inverse counts 8 n^3 flops'
[ "$(rows "$near"' is["contender"] == "luge" { own = is["seconds"] }
           near(is["luge_speedup"] * own, is["seconds"])')" -eq 40 ]
verdict "the speed-up is the peer's time over luge's"

exits 0 bench --csv -r getrs,lange,gecon,trcon,trtri,trtrs,trsm,gemm,syrk,herk -p s,d,c,z -n 1,70 \
    --nrhs=3 --extra-ld=5 --no-warm-up --repeats=1 && [ "$(rows 'is["status"] == "ok"')" -eq 152 ] &&
    [ "$(rows 'is["status"] == "skipped" && is["routine"] == "herk"')" -eq 8 ]
verdict 'the routines around LU, in every precision'

exits 0 bench --csv -r potrf,potrf-upper,potrs,posv,potri,pocon,sytrf,sytrs,sysv,sytri,sycon,lansy \
    -p s,d,c,z -n 1,70 --nrhs=3 --extra-ld=5 --no-warm-up --repeats=1 &&
    [ "$(rows 'is["status"] == "ok"')" -eq 192 ] &&
    exits 0 bench --csv -r hetrf,hetrs,hesv,hetri,hecon,lanhe -p c,z -n 70 --repeats=1 &&
    [ "$(rows 'is["status"] == "ok"')" -eq 24 ]
verdict 'the symmetric routines, in every precision'

exits 0 env LUGE_LOG="$scratch/log" LUGE_MIN_SIZE=5000 "$luge" bench --no-memory -n 70 -r getrf \
    --repeats=2 --variant='LUGE_BLOCK=16 LUGE_DEVICES=host,host,host' &&
    prints 'luge .* LUGE_BLOCK=16 LUGE_DEVICES=host,host,host$' &&
    [ "$(grep -c ' n=70 route=device' "$scratch/log")" -eq 6 ] &&
    [ "$(grep -c ' n=70 route=device.* devices=3' "$scratch/log")" -eq 3 ] &&
    ! grep -q 'route=forwarded' "$scratch/log"
verdict "luge's rows are offloaded with their settings, and OpenBLAS's never pass through luge"

exits 0 env LUGE_LOG="$scratch/turns" "$luge" bench --csv -n 70 -r getrf -c luge --repeats=2 \
    --vary='LUGE_BLOCK=16, 32' &&
    [ "$(rows 'is["seconds"] > 0 && is["cpu_seconds"] != "" && is["gpu_joules"] == ""')" -eq 2 ] &&
    [ "$(rows 'is["variant"] ~ /^"LUGE_BLOCK=32"$/ && is["luge_speedup"] > 0')" -eq 1 ] &&
    [ "$(sed -n 's/.* n=70 .* block=\([0-9]*\) .*/\1/p' "$scratch/turns" | xargs)" = \
        '16 16 32 32 16 32' ]
verdict '--vary: the values take turns, each after its warm-up'

exits 0 env LUGE_LOG="$scratch/green" LUGE_PANEL=cpu "$luge" bench -n 70 -r geinv -c luge \
    --repeats=1 --vary=LUGE_GREEN=off,threads &&
    [ "$(grep -Ec ' n=70 .* green=threads cpu_speed=[01]' "$scratch/green")" -eq 2 ]
verdict 'the log tells of LUGE_GREEN unless it is off'

exits 1 bench --csv -n 70 -r getrf --variant=LUGE_DEVICES=0 &&
    [ "$(rows 'is["status"] == "FAILED" && is["seconds"] == ""')" -eq 1 ] &&
    [ "$(rows 'is["status"] == "ok"')" -eq 2 ]
verdict 'a call that cannot be offloaded fails, and is not timed on the CPU'

# The first call is the warm-up.
for call in 2 3; do
    exits 1 env LD_PRELOAD="$top_builddir/testing/tools/.libs/faulty_luge.so" FAULTY_CALL=$call \
        "$luge" bench --no-memory -n 70 -r getrf --repeats=2 &&
        prints '70 luge +- .*FAILED: wrong result' && prints '70 openblas +[0-9]'
    verdict "one wrong element in call $call fails the benchmark"
done

# The fault is in luge_dgetrf alone.
exits 0 env LD_PRELOAD="$top_builddir/testing/tools/.libs/faulty_luge.so" FAULTY_CALL=2 \
    LUGE_DEVICES=host LUGE_LOG="$scratch/names" "$luge" bench --no-memory -n 70 -c luge \
    -r getrf,getrf+getri,gesv --repeats=2 &&
    [ "$(grep -c ' n=70 route=device' "$scratch/names")" -eq 12 ] &&
    ! grep -q 'route=forwarded' "$scratch/names"
verdict "where no context is needed, luge is called by LAPACK's names and still offloads"

exits 0 bench -n 70,71,16000000 -r getrf -c openblas --openblas-limit=70 &&
    prints ' 70 openblas +[0-9]' && prints ' 71 openblas .*skipped: above --openblas-limit' &&
    prints ' 16000000 openblas .*skipped: .* do not fit'
verdict 'what is too slow or too large is skipped'

# A host device's memory is host memory: 7.6 MiB for this matrix.
exits 0 "$luge" bench --csv -n 1000 -r getrf -c luge --repeats=1 --no-warm-up &&
    [ "$(rows 'is["extra_host_mib"] > 7 && is["device_memory_ratio"] == ""')" -eq 1 ]
verdict "luge's memory is seen from outside"

exits 0 bench --csv -n 5 -r getrf -c luge --variant="$(printf '\tLUGE_LAPACK=a,"b"')" &&
    prints "$(printf ',luge,"%s\tLUGE_LAPACK=a,""b""",' "'")"
verdict 'text in CSV is quoted, and is no formula'

refuses 'luge bench: --sizes: expected a whole number from 1' -n 0
refuses "not ''" -n 10,,20
refuses "not '99999999999999999999'" -n 99999999999999999999
refuses "not '2x'" --repeats=2x
refuses 'expected one of getrf, getrf+getri' -r nonsense
refuses 'expected one of s, d, c, z' -p q
refuses 'expected one of luge, openblas' -c mkl
refuses 'expected NAME=VALUE' --variant=LUGE_BLOCK
refuses "no setting 'BLOCK'" --variant=BLOCK=8
refuses 'LUGE_BLOCK=wide: expected auto' --variant='LUGE_THREADS=1 LUGE_BLOCK=wide'
refuses 'must be offloaded' --variant=LUGE_STRICT=0
refuses 'must be offloaded' --variant=LUGE_DEVICES=none
refuses 'needs luge' --variant=LUGE_BLOCK=8 -c openblas
refuses 'expected NAME=VALUE,VALUE' --vary=LUGE_GREEN
refuses 'LUGE_GREEN=red: expected off' --vary=LUGE_GREEN=off,red
refuses 'nor with --variant' --vary=LUGE_GREEN=off --variant=LUGE_BLOCK=8
refuses "unexpected argument '100'" 100
exits 2 env LUGE_DEVICES=none "$luge" bench && complains 'LUGE_DEVICES is none'
verdict 'bench refuses to time luge without devices'

exits 0 "$luge" bench --overhead --csv && prints '^forwarded-call,ns(,[-+e0-9.]+){4}$' &&
    prints '^forwarded-gemm,ns(,[-+e0-9.]+){4}$' &&
    prints '^process-start,ms(,[-+e0-9.]+){4}$'
verdict '--overhead'
exits 0 "$luge" bench --overhead --csv -n 3,40 -r getrf,getri,getrs,gesv,getc2 -p z --nrhs=2 \
    --openblas-limit=3 && prints '^zgetc2-3,us,' &&
    [ "$(rows 'is["cost"] ~ /^z.*-3$/ && is["without_luge"] > 0 && is["with_luge"] > 0')" -eq 5 ] &&
    [ "$(rows 'is["cost"] ~ /^z.*-40$/ && is["without_luge"] == "" && is["with_luge"] > 0')" -eq 5 ]
verdict '--overhead for every LAPACK name at given sizes, without the CPU above its limit'
refuses 'expected one of getrf, getc2, getri, getrs, gesv, lange,' --overhead -n 3 -r geinv
refuses 'need --sizes' --overhead -r getri
exits 1 env LUGE_MIN_SIZE=1 "$luge" bench --overhead && complains 'unset LUGE_MIN_SIZE'
verdict '--overhead refuses to offload its calls'
finish
