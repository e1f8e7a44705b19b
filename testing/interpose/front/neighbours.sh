#!/bin/sh
# Libraries that have LAPACK's names and are no LAPACK, and callers that are hard to see.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

lapacke=$system/liblapacke.so.3 lapacke64=$system/liblapacke64.so.3
for file in "$reference" "$openblas64" "$lapacke" "$lapacke64" "$(command -v cc)"; do
    [ ! -f "$file" ] || continue
    skip "luge's neighbours" "no ${file:-C compiler}"
    finish_early
done
here=$top_srcdir/testing/interpose/front/neighbours
solver=$top_srcdir/testing/external/callers/solver.c
client=$top_builddir/testing/interpose/front/client
split='LUGE_DEVICES=host LUGE_MIN_SIZE=10'

# library OUTPUT ARGUMENT...
library() {
    cc -O2 -D_GNU_SOURCE -shared -fPIC -Wl,--no-as-needed -o "$@" -lm -ldl -pthread
}

# The same. A sanitized luge needs its runtime before libc.
runtime=$(ldd "$luge" | awk '/lib[at]san/ { print $3 }')
program() {
    cc -O2 -D_GNU_SOURCE -Wl,--no-as-needed ${runtime:+"$runtime"} -o "$@" -lm -ldl -pthread
}

# start 'SETTING=VALUE ...' 'PRELOADED ...' COMMAND...: leaves the files out, err and log.
start() {
    settings=$1 preloaded=$2
    shift 2
    : >log
    # shellcheck disable=SC2086 # a list
    timeout 60 env LUGE_LOG=log OPENBLAS_NUM_THREADS=1 $settings LD_PRELOAD="$preloaded" "$@" \
        >out 2>err || echo "exit status $?" >>out
}

# solver.c makes five calls of order 3 and five of order 50.
check_solver() { # check_solver NAME [COUNT FILE PATTERN]...
    title=$1
    shift
    check "$title" 0 out 'info is' 0 err . 10 log routine= 5 log 'n=3 route=forwarded' \
        5 log 'n=50 route=device' "$@"
}

narrow="$reference $lapacke -Wl,-rpath,${reference%/*}"
wide="-DINTEGER=long $openblas64 $lapacke64"
# shellcheck disable=SC2086 # lists
{
    program solver32 "$solver" $narrow
    program solver64 "$solver" $wide
    library solver32.so "$solver" $narrow
    library solver64.so "$solver" $wide -Wl,--hash-style=sysv
    library waiting.so "$solver" "$here/constructor.c" $wide
    program jumper "$here/jumper.c" $narrow
}
library profiler.so "$here/profiler.c"
library partial.so "$here/profiler.c" -DWITHOUT_GETRF

for bits in 32 64; do
    for order in "$luge ./profiler.so" "./profiler.so $luge" "$luge ./partial.so"; do
        start "$split" "$order" ./solver$bits
        check_solver "$bits bits, ${order##*/} last: a profiler sees the forwarded calls once" \
            1 out 'dgetri 3$' 1 out 'LAPACKE_dgesv 3$'
        start "$split" "$order" "$client" plugin=./solver$bits.so
        check_solver "$bits bits, ${order##*/} last: the LAPACK is a plug-in's" 1 out 'plugin info=0'
    done
done

library underlinked.so "$solver" -DINTEGER=long
start "$split" "$luge" "$client" "load=$openblas" "global=$openblas64" plugin=./underlinked.so
check_solver "a LAPACK loaded with RTLD_GLOBAL serves a plug-in that has none" 5 log found_by=next

cp "$luge" other.so
for order in "$luge ./other.so" "$luge ./profiler.so ./other.so"; do
    start "$split" "$order" ./solver64
    check_solver "another luge is no LAPACK: ${order#* }" 0 log provider=.*other
done
start "$split" "$luge ./other.so" "$client" plugin=./solver64.so
check_solver "nor before a plug-in's" 1 out 'plugin info=0'

library libswitch.so "$here/profiler.c" "-DBACK_END=\"$luge\""
start "$split LUGE_LAPACK=$openblas" ./libswitch.so "$client" dgetrf dgetri n=50 dgetrf
check "a switch that hands its calls to luge does not get them back" 3 out 'info=0 right' \
    3 out ^profiler 0 err . 3 log routine= 2 log found_by=setting
start "$split" "$luge ./libswitch.so $openblas" "$client" dgetrf dgetri
check "nor if luge is preloaded too" 2 out 'info=0 right' 2 log routine= 2 log 'provider=.*openblas'

program alone "$solver" "$luge" -Wl,-rpath,"${luge%/*}"
start "$split" '' ./alone
check "a program linked to luge alone works, and is told once what luge assumes" \
    1 err . 1 err "$assumed" 10 log routine=
library alone.so "$solver" "$luge" -Wl,-rpath,"${luge%/*}"
start "$split" "$luge" "$client" plugin=./solver64.so plugin=./alone.so
check "a plug-in linked so is not given another's width" 2 out 'plugin info=0' 1 err "$assumed"

program tail_host "$here/tail_host.c"
library tail32.so "$here/tail_call.c" "$openblas"
library tail64.so "$here/tail_call.c" "$openblas64"
library tail32b.so "$here/tail_call.c" "$reference"
for log in log ''; do
    start LUGE_LOG=$log "$luge" ./tail_host ./tail32.so 32 32 ./tail32b.so 32
    check "tail calls of one width${log:+, logged}" 3 out right 0 err .
    start LUGE_LOG=$log "$luge" ./tail_host ./tail32.so 32 32 close ./tail64.so 64
    check "of two widths, one after the other${log:+, logged}" 3 out right 0 err .
    start LUGE_LOG=$log "$luge" ./tail_host ./tail32.so 32 32 ./tail64.so 64
    check_end "a second width from the same place is not guessed${log:+, logged}" 2 out right 0 out wrong
done
library direct32.so -fno-optimize-sibling-calls "$here/tail_call.c" "$openblas"
library pointer32.so -fno-optimize-sibling-calls -DBY_POINTER "$here/tail_call.c" "$openblas"
start '' "$luge" ./tail_host ./tail64.so ./direct32.so 32
check "a direct call has its own library's width" 1 out right 0 err .
start '' "$luge" ./tail_host ./pointer32.so 32 ./tail32b.so ./pointer32.so 32
check "so has one through a pointer" 2 out right 0 err .
start '' "$luge" ./tail_host ./pointer32.so 32 ./tail64.so ./pointer32.so 32 32
check "which is said once if it may be another's tail call" 3 out right 1 err 'own width is assumed'
start '' "$luge" ./tail_host "$openblas" ./tail64.so 64
check "a LAPACK that no one imports from is no candidate" 1 out right 0 err .

for routine in dgetrf dgesv LAPACKE_dgesv; do
    start "$split" "$luge" ./jumper $routine 12
    check "after a longjmp out of $routine, calls on its arrays are offloaded" \
        3 out info=0 3 log 'n=12 route=device'
    start LUGE_LOG= '' "$top_builddir/luge" run ./jumper $routine 3
    check "and tiny ones are counted" 1 err ' 0 of 9 calls'
done

start "$split OMP_PROC_BIND=true" "$luge" "$client" plugin=./waiting.so
check "a constructor may wait for another thread's first calls" 2 out info=0 0 err . \
    5 log 'n=50 route=forwarded reason=loader-busy .*lock of the dynamic loader' 5 log route=device
finish
