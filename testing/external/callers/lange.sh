#!/bin/bash
# ?lange's names: a program prints the same with luge as with its own library alone.
set -u
# shellcheck source=testing/external/callers/libraries.sh
. "$(dirname "$0")/libraries.sh"
client=$build/testing/external/callers/lange_client
export ASAN_OPTIONS=${ASAN_OPTIONS-}:verify_asan_link_order=0

# Calls of order 50 must run on luge's threads, and the others reach the library, with a log and
# without.
matches() { # matches LIBRARIES BITS PATTERN
    local under_luge=(LD_PRELOAD="$build/.libs/libluge.so $1" "$split" "$client" "${@:2}")
    : >luge.log
    env LUGE_LOG="$PWD/luge.log" "${under_luge[@]}" 2>&1 | diff expected - &&
        env "${under_luge[@]}" 2>&1 | diff expected - &&
        logged "$(wc -l <expected)" '' && grep -q 'm=50 n=41 route=cpu' luge.log &&
        grep -q 'm=3 n=4 route=forwarded reason=small' luge.log &&
        ! grep ' m=50 ' luge.log | grep -Ev 'route=cpu|refuses.NaN'
}

over_library() { # over_library DEVICES LIBRARY
    local pattern
    choose "$2"
    LD_PRELOAD=$lapack "$client" "$bits" '?lange_' >expected &&
        matches "$lapack" "$bits" '?lange_' && matches "$lapack" "$bits" '?lange' &&
        matches "$lapack" 32 'scipy_?lange_' || return
    for pattern in '?lange_64_' '?lange_64' 'scipy_?lange_64_'; do
        matches "$lapack" 64 "$pattern" || return
    done
    for pattern in 'LAPACKE_?lange' 'LAPACKE_?lange_work'; do
        LD_PRELOAD="$lapacke $lapack" "$client" "$bits" "$pattern" >expected &&
            matches "$lapacke $lapack" "$bits" "$pattern" || return
        [[ $2 == mkl* ]] || matches "$lapack" "$bits" "$pattern" || return
    done
}

over_f2c() { # over_f2c DEVICES NAME
    choose reference
    cc -shared -fPIC -o f2c.so "$here/f2c_lange.c" &&
        LD_PRELOAD=$lapack "$client" 32 '?lange_' | grep -v ' 0$' >expected &&
        AS_F2C=1 LUGE_MIN_SIZE=1 LD_PRELOAD="$build/.libs/libluge.so ./f2c.so" \
            "$client" 32 '?lange_' 2>&1 | grep -v ' 1$' | diff expected -
}

TEST_FOREIGN='' find_libraries reference
[ ${#libraries[@]} = 0 ] || run_jobs over_f2c host "a library that f2c made"
[ "${TEST_FOREIGN-}" = skip ] || find_libraries reference openblas openblas64 mkl mkl64
run_jobs over_library host "${libraries[@]}"
finish
