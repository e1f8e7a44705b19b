#!/bin/sh
# The notes below the summary's table, and --json.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"
cd "$scratch" || exit 1

client=$top_builddir/testing/interpose/front/client
openblas=$(sed -n 's/^#define LUGE_OPENBLAS "\(.*\)"$/\1/p' "$top_builddir/config.h")
libraries=$(dirname "$openblas")/..
export OPENBLAS_NUM_THREADS=1

run() { # run STATUS ARGUMENT...
    status=$1
    shift
    exits "$status" env LD_PRELOAD="$lapack" "$luge" run "$@" 2>/dev/null
}

shows() {
    grep -Eq -e "$1" "$err"
}

# holds FILE EXPRESSION: in Python, of the JSON in the file's last line as j.
holds() {
    python3 -c 'import json, sys
j = json.loads(open(sys.argv[1], encoding="utf-8").readlines()[-1])
sys.exit(not eval(f"({sys.argv[2]})"))' "$@"
}

build() {
    output=$1
    shift
    cc -D_GNU_SOURCE -shared -fPIC -o "$output" "$top_srcdir/testing/tools/answers/eigen.c" \
        -Wl,--no-as-needed "$@" -ldl
}
build lib1.so -DTAG=1 && build lib2.so -DTAG=2 && build one.so "$PWD/lib1.so" &&
    build two.so "$PWD/lib2.so" && build pointer.so -DBY_POINTER "$PWD/lib2.so"

lapack=
run 0 "$client" plugin=./one.so plugin=./two.so plugin=./pointer.so &&
    [ "$(cut -d= -f2 "$out" | xargs)" = '1 2 2' ] && shows '^luge run: no call that luge takes was made' &&
    shows 'luge does not take: zheevr (0\.(1[5-9]|[2-9])|[1-9])[0-9.]* s\.$'
verdict "other routines are timed, without their inner calls, and each plug-in keeps its LAPACK"
run 0 "$client" global=./lib1.so plugin=./two.so && prints 'info=1' &&
    run 0 "$client" load=./two.so global=./lib1.so plugin=./two.so && prints 'info=2'
verdict 'a global LAPACK gets the calls of plug-ins that are loaded after it'
TEST_KILL=1 run 137 "$client" plugin=./one.so && shows 'ended [0-9.]+ s into a call of zheevr\.$'
verdict 'a program that is killed in such a routine'
lapack="$PWD/lib1.so $openblas"
run 0 "$client" plugin=./two.so && prints 'info=1'
verdict 'a preloaded LAPACK gets them all'
run 137 "$client" n=130 dgetrf n=200 dgetrf && shows 'into a call of dgetrf with m = 200, n = 200\.$' &&
    shows ' 0 of 1 call ' && ! shows 'large enough'
verdict "a program that is killed in one of luge's"

lapack=$openblas
run 0 "$client" n=130 dgetrf n=5000 lwork=-1 dgetri && shows ' 0 of 1 call ' &&
    shows 'No call was large enough' && ! shows 'program ended'
verdict 'a workspace query is no call'
for devices in auto none; do
    run 0 --devices=$devices --min-size=200 "$client" n=200 dgetrf fork dgesv &&
        shows 'With a GPU, 2 calls' && shows 'Forked processes made 1 large call ' && shows '"spawn"'
    verdict "a child could not use its parent's GPU, with --devices=$devices"
done
run 0 --min-size=200 "$client" n=200 fork dgesv && shows 'With a GPU, 2 calls' && ! shows spawn
verdict 'but could start its own'

if [ -e "$libraries/blas/libblas.so.3" ] && [ -e "$libraries/lapack/liblapack.so.3" ]; then
    lapack="$libraries/blas/libblas.so.3 $libraries/lapack/liblapack.so.3"
    run 0 "$client" n=700 dgetrf && shows ' 0 of 1 call ' && shows 'BLAS is slow'
    verdict "a slow BLAS is named, and its products are not counted twice"
    lapack=$openblas
    run 0 "$client" n=700 dgetrf && ! shows 'BLAS is slow'
    verdict 'a fast one is not'
else
    skip 'a slow BLAS' 'no reference LAPACK'
fi

# A GPU starts in a second, and needs under 20 ms for a call of this order.
run 0 --json=summary --min-size=200 "$client" dgetrf n=300 dgesv && [ ! -s "$err" ] &&
    holds summary 'j["calls"] == 2 and j["offloaded"] == 0 and j["rank"] is None
        and [(r["reason"], r["routines"], r["largest_n"]) for r in j["rows"]]
            == [("no-device", ["dgesv"], 300), ("tiny", ["dgetrf"], None)]
        and 1 < j["with_gpu"]["forecast_seconds"] - j["seconds"] + j["with_gpu"]["seconds"] < 1.02
        and "the run would take about" in j["notes"][1]'
verdict 'run --json, with the forecast'
odd=$(printf './a"\\\n\033\303\251\377\342\200\250')
name='"./a\"\\\n\x1b\xe9\ufffd\u2028"'
ln -s "$client" "$odd"
lapack=
run 0 --json=summary "$odd" plugin=./one.so && [ "$(wc -l <summary)" = 2 ] &&
    holds summary "j['program'] == $name and j['not_taken']['zheevr'] >= 0.05"
verdict 'it appends, and a name stays text'
run 3 --json=absent/summary sh -c 'exit 3' && complains 'cannot write absent/summary' &&
    holds "$err" 'j["calls"] == 0 and "has no LAPACK" in j["notes"][0]'
verdict 'it falls back on stderr'

exits 0 env LUGE_DEVICES=host,host LUGE_MIN_SIZE=77 LUGE_LAPACK=123 "$luge" info --json &&
    holds "$out" 'len(j["devices"]) == 2 and j["why_no_device"] is None
        and j["settings"]["LUGE_LAPACK"] == "123" and j["thresholds"]["potrf"]["warm"]["z"] == 77' &&
    exits 0 "$luge" info --json && holds "$out" 'j["devices"] == [] and j["why_no_device"]'
verdict 'info --json'
cc -o program -DCALLS "$top_srcdir/testing/tools/answers/sample.c" "$PWD/lib1.so" &&
    ln -sf program "$odd" && exits 0 "$luge" info --json "$odd" &&
    holds "$out" "j['can_be_intercepted'] == 'yes' and j['imports'] == {$name: ['dgetrf_']}
        and j['lapacks'][0]['path'].endswith('/lib1.so')"
verdict 'info --json PROGRAM'
finish
