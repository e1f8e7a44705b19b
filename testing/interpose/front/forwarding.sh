#!/bin/sh
# Finding the program's own LAPACK, and handing it the calls that are not luge's.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

# each_spelling NAME: every name gives right answers over $lapack, whose plain names take $bits.
each_spelling() {
    for spelling in "bits=$bits" "suffix= bits=$bits" 'suffix=_64_ bits=64' 'suffix=_64 bits=64' \
        'prefix=scipy_' 'prefix=scipy_ suffix=_64_ bits=64' "suffix= upper bits=$bits" \
        'suffix=_64 upper bits=64'; do
        warnings=0
        case $found_by:$spelling in last-resort:bits=* | last-resort:suffix=\ *) warnings=1 ;; esac
        run '' "$spelling all"
        check "$1, $spelling: forwarded and logged once" 16 out 'info=0 right' $warnings err . \
            $warnings err "$assumed" 16 log 'routine=' \
            16 log "m=3 n=3 route=forwarded reason=small .* found_by=$found_by\$"
        run 'LUGE_LOG=' "$spelling all all"
        check "$1, $spelling: forwarded without a log" 32 out 'info=0 right' $warnings err .
        run "$offload" "$spelling all"
        check "$1, $spelling: offloaded" 16 out 'info=0 right' $warnings err . 16 log 'route=device'
    done
}

bits=32 found_by=next
each_spelling OpenBLAS

if [ -f "$reference" ]; then
    lapack=$reference
    each_spelling "reference LAPACK"

    run "$offload" 'lda=2 dgetrf dgesv lda=0 lwork=2 dgetri lwork=0 trans=X dgetrs'
    check "bad arguments reach the program's xerbla" 4 log 'route=forwarded reason=bad-argument' \
        2 out 'xerbla DGE(TR|SV) 4' 2 out '(dgetrf|dgesv) info=-4 unchanged' \
        1 out 'dgetri info=-6 unchanged' 1 out 'dgetrs info=-1 unchanged'
    run "$offload" 'suffix=_64_ bits=64 lda=-4294967293 dgetrf'
    check "a bad 64-bit argument stays bad when narrowed" 1 out 'dgetrf info=-4 unchanged'
else
    skip "reference LAPACK" "no $reference"
fi

if [ -f "$openblas64" ]; then
    lapack=$openblas64 bits=64
    each_spelling "OpenBLAS with 64-bit plain names"
else
    skip "OpenBLAS with 64-bit plain names" "no $openblas64"
fi

lapack='' bits=32 found_by=last-resort
each_spelling "a program without a LAPACK"

run '' 'suffix=_64_ bits=64 lda=4294967299 dgetrf'
check_end "a size that 32-bit OpenBLAS cannot take ends the program" 0 out info= 1 err . \
    1 log 'route=failed .*info=-1002'

run '' "plugin=$built/mock_plugin.so plugin=$built/openblas_plugin.so plugin=$built/mock_plugin.so"
check "each RTLD_LOCAL plug-in keeps its own LAPACK, also when closed and opened again" \
    2 out 'plugin info=77' 1 out 'plugin info=2' 3 log found_by=caller

run '' "load=$built/libmock_lapack.so dgetrf"
check "a LAPACK that something else loaded is found" 1 out info=77 1 log found_by=loaded

run "LUGE_LAPACK=$built/libmock_lapack.so" 'dgetrf zgetrf'
check "LUGE_LAPACK comes before the last resort" \
    1 out 'dgetrf info=77' 1 log found_by=setting 1 out 'zgetrf info=0 right'

run "LUGE_LAPACK=$built/libmock_lapack.so" 'zgetrf dgetrf'
check "also once the last resort is loaded" 1 out 'dgetrf info=77' 1 log found_by=setting

run 'LUGE_LAPACK=/nowhere/lapack.so' all
check "a LUGE_LAPACK that does not load gets one warning" \
    16 out 'info=0 right' 2 err . 1 err "$assumed" 1 err '^luge: LUGE_LAPACK="/nowhere/lapack.so": '

lapack=$openblas
run "LUGE_LAPACK=$built/libmock_lapack.so" dgetrf
check "the program's own LAPACK comes before LUGE_LAPACK" 1 out 'info=0 right'

for scope in '' "$built/own_names.so"; do
    lapack="$openblas $scope"
    run "$offload" "plugin=$built/own_names.so"
    check "a ${scope:+global }library's own functions keep their bare names" \
        1 out 'plugin info=0' 0 err . 0 log routine=
done

lapack=$openblas
run "$offload" 'n=0 all n=3 nrhs=0 dgetrs'
check "empty calls are forwarded" 17 out 'info=0' 17 log 'route=forwarded reason=empty'
run "$offload" 'nrhs=0 dgesv'
check "gesv without right-hand sides is offloaded" 1 out 'info=0 right' 1 log 'route=device nrhs=0'
run "$offload" 'pivot=2 dgetri dgetrs'
check "pivots that getrf cannot have made are forwarded" 2 log 'route=forwarded reason=bad-pivots'
run "$offload" 'suffix=_64_ bits=64 pivot=4294967299 dgetri'
check "a 64-bit pivot is checked before it is narrowed" 1 log 'route=forwarded reason=bad-pivots'
run 'LUGE_DEVICES=none LUGE_MIN_SIZE=1 LUGE_STRICT=1' all
check "LUGE_DEVICES=none forwards everything" 16 out 'info=0 right' 16 log reason=disabled
run 'LUGE_DEVICES=host LUGE_MIN_SIZE=5 LUGE_LOG=stderr' 'n=4 dgetrf n=5 dgetrf'
check "LUGE_MIN_SIZE is the least order offloaded" \
    1 err 'n=4 route=forwarded reason=small' 1 err 'n=5 route=device'

lapack=$built/libmock_lapack.so
run "$offload" 'n=16777217 lwork=-1 sgetri'
check "a workspace answer is rounded up" 1 out 'info=0 enough' 1 log 'route=forwarded reason=query'

# A copy of luge whose last resort is a path of the same length that leads nowhere.
isolate bare
nowhere=$(printf %s "$openblas" | tr -c / x)
LC_ALL=C sed "s|$openblas|$nowhere|" "$top_builddir/.libs/libluge.so" >"$luge"
lapack=
run '' 'suffix=_64_ bits=64 dgetrf'
check_end "with no LAPACK anywhere, the program ends" \
    0 out info= 1 err . 1 err 'set LUGE_LAPACK' 1 log 'route=failed .*info=-1004'
run '' dgetrf
check_end "with no warning before that line" 1 err .
finish
