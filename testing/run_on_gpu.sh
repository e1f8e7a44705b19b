#!/bin/bash
# Runs the GPU half of the black-box tests from a finished build, without make or a compiler, so
# that the build may come from another machine.
set -u
if [ $# = 0 ]; then
    echo "usage: $0 BUILD_DIRECTORY [contract|device_memory|cuda_guest|accuracy|huge|lapack|python]..." >&2
    exit 2
fi
top_builddir=$(realpath "$1")
export top_builddir TEST_BACKEND=gpu
shift
[ $# -gt 0 ] || set -- contract device_memory cuda_guest accuracy huge lapack python

status=0
for name; do
    case $name in
    contract | device_memory | cuda_guest) program=$top_builddir/testing/contract/${name}_test ;;
    accuracy | huge) program=$top_builddir/testing/numerics/${name}_test ;;
    *) program=$(dirname "$0")/foreign/$name.sh ;;
    esac
    SECONDS=0
    result=passed
    output=$("$program" 2>&1) || result=FAILED status=1
    grep -E '^ok .*# SKIP' <<<"$output"
    [ $result = passed ] || grep -v '^ok ' <<<"$output"
    echo "$name $result: $(grep -c '^ok ' <<<"$output") ok in $SECONDS s"
done
exit $status
