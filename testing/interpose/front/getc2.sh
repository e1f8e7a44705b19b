#!/bin/sh
# LAPACK's ?getc2.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

all='sgetc2 dgetc2 cgetc2 zgetc2'
all_nan='sgetc2-nan dgetc2-nan cgetc2-nan zgetc2-nan'

for spelling in suffix=_ suffix= prefix=scipy_; do
    run '' "$spelling $all"
    check "$spelling: small ones are forwarded" 4 out 'info=0 right' \
        4 log '^luge: routine=[sdcz]getc2 m=3 n=3 route=forwarded reason=small info=0 .*provider=/'
done
for spelling in suffix=_ suffix= prefix=scipy_ 'suffix=_64_ bits=64' 'suffix=_64 bits=64' \
    'prefix=scipy_ suffix=_64_ bits=64'; do
    run "$offload" "$spelling $all n=40 $all"
    check "$spelling: offloaded" 8 out 'info=0 right' 8 log 'getc2 .* route=device backend=' 0 err .
done
run '' "suffix=_64_ bits=64 $all"
check "luge stands in for a LAPACK with narrower integers" 4 out 'info=0 right' 4 log route=cpu
if [ -f "$openblas64" ]; then
    lapack=$openblas64
    run 'LUGE_DEVICES=host LUGE_MIN_SIZE=4' "bits=64 $all n=4 $all"
    check "plain names are as wide as the LAPACK's" 8 out 'info=0 right' 4 log route=forwarded
else
    skip "plain names are as wide as the LAPACK's" "no $openblas64"
fi

lapack=$openblas
[ ! -f "$reference" ] || lapack=$reference
run '' "$all_nan"
check "a matrix of NaN is not forwarded" 4 out ' nan$' 4 log route=cpu
run LUGE_LOG= "$all $all_nan $all"
check "nor without a log, once the LAPACK is known" 4 out ' nan$' 8 out 'info=0 right'

lapack=$built/libmock_lapack.so
run LUGE_LOG= 'dgetc2 dgetc2 dgetc2-nan'
check "the shortcut leads to the program's LAPACK" 2 out info=76 1 out ' nan$'
run "$offload" 'n=0 dgetc2 n=3 lda=2 dgetc2'
check "empty and odd calls are forwarded" 2 out info=76 1 log reason=empty 1 log reason=bad-argument
run "$offload" 'suffix=_64 bits=64 lda=2 dgetc2'
check "or refused, if it cannot take them" 1 out 'info=-3 unchanged' 1 err .

isolate mock "$built/mock_engine.so"
run '' 'n=2048 dgetc2'
check "a large one is worth starting the engine" 1 out 'batch count=1 ' 1 log 'route=device .*info=42'
run "$offload MOCK_ENGINE=no-memory" dgetc2
check "one that cannot be offloaded is forwarded" 1 out info=76 1 log 'forwarded reason=no-memory'
run "$offload MOCK_ENGINE=no-memory" dgetc2-nan
check "unless it starts with a NaN" 1 out ' nan$' 1 out 'engine run' 1 log 'route=cpu .*reason=no-memory'
for spelling in suffix=_ 'suffix=_64 bits=64'; do
    run "$offload MOCK_ENGINE=no-memory LUGE_STRICT=1" "$spelling dgetc2"
    check_end "$spelling: under LUGE_STRICT it ends the program" 0 out info= 1 err 'in dgetc2 ' \
        1 log 'route=failed .*info=-1005'
    run "$offload MOCK_ENGINE=lost" "$spelling dgetc2"
    check_end "$spelling: so does a lost device" 0 out info= 1 log 'route=failed .*info=-1006'
done
finish
