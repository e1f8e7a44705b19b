#!/bin/sh
# luge tune on a host device. No time is checked here.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"
export LUGE_TUNING="$scratch/new/" LUGE_DEVICES=host LUGE_THREADS=2

tune() {
    "$luge" tune "$@"
}

exits 0 tune --time=1 -p s --from=poor -o "$LUGE_TUNING" && prints '^Peaks' && prints "CPU's GEMM [0-9]" &&
    prints 'before +after +built in' && prints 'geinv n=[0-9]+ resident( +[0-9.]+){4}$' &&
    prints '% of the link' && prints "Stored in $LUGE_TUNING" && ! prints WRONG &&
    complains 's sweeps' && ! complains '#'
verdict 'a tiny budget ends with before and after, and plain lines of progress'

file=$(ls "$LUGE_TUNING"*.tuning)
exits 0 "$luge" info && grep -Fq "$file" "$out" && [ ! -s "$err" ]
verdict 'luge reads what was stored'

cp "$file" "$scratch/stored"
: >"$err"
"$luge" tune -p d >"$out" 2>"$err" &
job=$!
while ! complains peaks && kill -0 "$job"; do sleep 0.05; done
kill "$job"
wait "$job" 2>/dev/null
[ $? -gt 128 ] && cmp -s "$file" "$scratch/stored" && [ "$(ls "$LUGE_TUNING")" = "${file##*/}" ]
verdict 'an interrupt loses nothing, and leaves nothing behind'

printf 'format = 1\nz.gpu_leaf = 16\nend\n' >"$file"
exits 0 env LUGE_THREADS=1 "$luge" tune --time=1 -p s -g steal &&
    grep -qx 'z.gpu_leaf = 16' "$LUGE_TUNING"*_1t.tuning &&
    ! grep -q '^d\.' "$LUGE_TUNING"*_1t.tuning
verdict 'a new file takes over the other precisions of the one that it hides'

exits 1 tune --output="$file/below" && complains 'cannot write' && ! prints Peaks
verdict 'a place that cannot be written stops it before it searches'

exits 1 env LUGE_DEVICES=auto "$luge" tune && complains 'nothing to tune'
verdict 'so does the lack of a GPU'

exits 1 tune --exhaustive && complains 'no generated GEMM' &&
    exits 1 "$luge" bench --gemm && complains 'needs a GPU'
verdict 'a host device has no GEMM designs to compare'

while IFS='|' read -r complaint options; do
    # shellcheck disable=SC2086 # several words
    exits 2 "$luge" $options && complains "$complaint" && [ ! -s "$out" ]
    verdict "luge refuses $options"
done <<'END'
--time: expected a whole number|tune --time=0
--groups: expected one of transpose|tune -g gemm,all
--from: expected one of built-in, poor|tune --from=good
--output: expected|tune --output=
no other option|tune --exhaustive -o user
unexpected argument|tune now
--sizes from 2048|bench --gemm -n 100
END
finish
