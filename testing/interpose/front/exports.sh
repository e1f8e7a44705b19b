#!/bin/sh
# What libluge.so exports, and what it brings into a program.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

# names_in NM_OPTION FILE
names_in() {
    nm -D "$1" "$2" | awk '!/__odr_asan/ { sub(/private_[0-9]+/, "private"); print $NF }' | LC_ALL=C sort
}

# functions_of HEADER
functions_of() {
    grep -o 'luge_[a-z0-9_]*(' "$top_srcdir/$1" | tr -d '(' | LC_ALL=C sort
}

for library in libluge libluge-blas libluge-scalapack libluge-engine; do
    names_in --defined-only "$top_builddir/.libs/$library.so" |
        diff "$top_srcdir/testing/interpose/front/$library.symbols" - >out 2>&1
    check "$library.so exports exactly the names in $library.symbols" 0 out .
done

functions_of include/luge.h >expected
names_in --defined-only "$luge" | grep ^luge_ | grep -v private | diff expected - >out 2>&1
check "its native names are those of luge.h" 0 out .

functions_of testing/external/callers/frozen/luge.h >expected
names_in --undefined-only "$top_builddir/testing/external/callers/.libs/abi_test" | grep ^luge_ |
    diff expected - >out 2>&1
check "abi_test calls every function of the frozen luge.h" 0 out .

readelf -d "$luge" | grep NEEDED >out
if grep -q 'lib[a-z]*san\.so' out; then
    skip "it needs libc alone" "built with a sanitizer"
else
    # Before glibc 2.34, two parts of libc were files of their own.
    check "it needs libc alone" 1 out 'libc\.so' "$(grep -Ec 'lib(c|dl|pthread)\.so' out)" out .
fi

lapack=
run 'LD_DEBUG=files LUGE_BLOCK=bad' ''
check "preloading loads nothing, reads no setting and logs nothing" \
    1 err 'calling init: .*libluge' 0 err 'engine|blas|lapack|LUGE_BLOCK' 0 log .

lapack=$openblas
run 'LD_DEBUG=files' 'all n=100000 lwork=-1 dgetri'
check "small calls and queries do not load the engine" \
    16 out 'info=0 right' 1 out enough 0 err libluge-engine
finish
