#!/bin/sh
# oneMKL's batch routines, without a oneMKL and over a mock of it.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

lapack=
run '' 'dgetrf_batch dgetri_batch_strided'
check "with no library to tell the width, there is one warning" 1 err . 1 err "$assumed"

lapack=$openblas
for spelling in suffix=_ suffix= 'suffix=_64_ bits=64' 'suffix=_64 bits=64' 'suffix= upper' \
    'suffix=_64 upper bits=64'; do
    run '' "$spelling mkl"
    check "$spelling: luge's loop does the work" 72 out 'info=0 right' 0 err . \
        24 log '^luge: routine=[sdcz]getr[fis]_batch m=3 n=3 route=cpu threads=1 reason=small count=3 '
    run "$offload" "$spelling mkl"
    check "$spelling: offloaded" 72 out 'info=0 right' 0 err . 24 log 'route=device count=3 '
done
for spelling in suffix=_ 'suffix=_64_ bits=64'; do
    run 'LUGE_DEVICES=host LUGE_MIN_SIZE=5' "$spelling n=5 groups=sns dgetrf_batch zgetri_oop_batch"
    check "$spelling: groups of one shape are one batch, which goes its own way" \
        18 out 'info=0 right' 2 log 'n=4 route=cpu .*count=6 ' 2 log 'n=5 route=device count=3 '
    run '' "$spelling n=5 count=1 groups=nsnns pivot=2 dgetri_oop_batch"
    check "$spelling: and each member keeps its INFO" 1 out 'info=-1 ' 0 out 'info=0 [^r]' \
        4 out 'info=0 right' 1 log 'n=4 .*count=2 ' 1 log 'n=5 .*count=3 '
    run "$offload" "$spelling pivot=2 dgetri_batch_strided dgetrs_batch_strided"
    check "$spelling: wrong pivots stop their own member" 2 out 'info=-1 unchanged' 4 out 'info=0 right'
    run "$offload" "$spelling n=0 mkl n=3 count=0 mkl"
    check "$spelling: empty batches succeed" 72 out 'info=0 ' 48 log reason=empty 0 err .
    run "$offload" "$spelling stride=8 dgetrf_batch_strided dgetri_batch_strided \
        dgetri_oop_batch_strided dgetrs_batch_strided"
    check "$spelling: a wrong argument gives every member its position" \
        3 out 'getrf.* info=-5 unchanged' 6 out 'getri.* info=-4 ' 3 out 'getrs.* info=-6 unchanged' \
        4 err '^luge: error in .*bad-argument' 4 log 'route=failed reason=bad-argument'
done
run "$offload" 'suffix=_64 bits=64 pivot=4294967299 dgetri_batch_strided'
check "a 64-bit pivot is checked before it is narrowed" 1 out 'info=-1 unchanged' 2 out right
run '' 'n=4 lda=3 groups=sn dgetrf_batch'
check "one wrong group stops them all" 6 out 'info=-4 unchanged' 1 err .
run '' 'trans=X dgetrs_batch_strided trans=N lwork=2 dgetri_batch_strided lwork=0 count=-1 mkl'
check "trans, lwork and the count are checked" \
    3 out 'info=-1 unchanged' 3 out 'info=-8 unchanged' 26 err bad-argument
lapack=
run "$offload LD_DEBUG=files" 'suffix=_64 bits=64 n=16777217 lwork=-1 sgetri_batch_strided'
check "a query is answered, rounded up, and loads nothing" 3 out 'info=-99 enough' \
    1 log reason=query 0 err 'libluge-engine|blas'

lapack=$openblas
run 'LUGE_DEVICES=none LUGE_THREADS=4' 'n=300 count=2 dgetri_oop_batch dgetrs_batch_strided'
check "few large members go to the program's LAPACK" 4 out 'info=0 right' 2 log 'forwarded .*provider=/'
if [ -f "$openblas64" ]; then
    lapack=$openblas64
    run 'LUGE_DEVICES=none LUGE_THREADS=4' 'n=300 count=2 dgetrf_batch'
    check "whose 64-bit integers are not those of these names" 2 out 'info=0 right' \
        1 log 'provider=.*64' 1 err "$assumed"
else
    skip "over OpenBLAS with 64-bit plain names" "no $openblas64"
fi

lapack=$built/libmock_mkl.so
mocked='dgetrf_batch dgetri_batch_strided dgetrs_batch_strided'
for bits in 32 64; do
    export MOCK_MKL_BITS=$bits
    run '' "bits=$bits $mocked"
    check "$bits-bit oneMKL: small batches are forwarded" 3 out '^mkl 3x3$' 9 out info=77 \
        3 log 'route=forwarded reason=small count=3 .*provider=.*mock_mkl'
    run "$offload" "bits=$bits $mocked"
    check "$bits-bit oneMKL: its width is that of offloaded ones" 0 out ^mkl 9 out 'info=0 right'
    run "$offload" "bits=$bits lda=2 $mocked"
    check "$bits-bit oneMKL: it gets wrong arguments" 3 out '^mkl 3x3$' 0 err . \
        3 log 'route=forwarded reason=bad-argument'
    run "$offload" "bits=$bits pivot=2 dgetrs_batch_strided"
    check "$bits-bit oneMKL: and pivots that getrf cannot have made" 1 out ^mkl 1 log reason=bad-pivots
    run "$offload" "bits=$bits lwork=-1 dgetri_batch_strided"
    check "$bits-bit oneMKL: and queries, whose answer is raised to n" 1 out ^mkl 3 out enough

    mixed="bits=$bits n=5 count=2 groups=ssnsn dgetrf_batch"
    run 'LUGE_DEVICES=host LUGE_MIN_SIZE=5 LUGE_LOG=' "$mixed"
    check "$bits-bit oneMKL: neighbouring groups go there together" 2 out ^mkl \
        1 out '^mkl 2x4 2x4$' 2 out 'info=77 wrong' 4 out 'info=77 unchanged' 4 out 'info=0 right'
    run 'LUGE_DEVICES=host LUGE_MIN_SIZE=5' "$mixed"
    check "$bits-bit oneMKL: or, to be logged, a shape at a time" 1 out '^mkl 2x4 2x4$' \
        1 out '^mkl 2x4$' 6 out info=77 2 log 'n=4 route=forwarded' 2 log 'n=5 route=device'
done
export MOCK_MKL_BITS=32
run '' 'suffix=_64 bits=64 dgetrs_batch_strided'
check "a oneMKL without the 64-bit names is not given their integers" 0 out ^mkl 3 out 'info=0 right'

isolate mock "$built/mock_engine.so"
run "$offload MOCK_ENGINE=no-memory" dgetrs_batch_strided
check "oneMKL gets a batch that the devices could not start" 1 out '^mkl 3x3$' 1 log reason=no-memory
run "$offload MOCK_ENGINE=failed MOCK_FINISHED=1" dgetrs_batch_strided
check "but none that they have begun" 0 out ^mkl 1 out 'info=42 unchanged' 2 out 'info=0 right'
lapack=$openblas
for spelling in suffix=_ 'suffix=_64_ bits=64'; do
    run "$offload MOCK_ENGINE=failed MOCK_FINISHED=1" "$spelling mkl"
    check "$spelling: the CPU finishes after a failure" 24 out info=42 48 out 'info=0 right' 0 err .
    run "$offload MOCK_ENGINE=lost MOCK_FINISHED=1" "$spelling mkl"
    check_end "$spelling: a lost device ends the program" 0 out info= 1 log 'route=failed .*info=-1006'
    run "$offload MOCK_ENGINE=failed LUGE_STRICT=1" "$spelling dgetrs_batch_strided"
    check_end "$spelling: so does LUGE_STRICT" 0 out info= 1 log 'route=failed .*info=-1005'
done
finish
