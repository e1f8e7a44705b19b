#!/bin/bash
# numpy's and SciPy's linear algebra tests, with every call offloaded.
set -u
# shellcheck source=testing/external/foreign/common.sh
. "$(dirname "$0")/common.sh"

python=${TEST_PYTHON:-python3}
[[ $python != */* ]] || python=$(realpath --no-symlinks -m "$python")

# For each module, the routines that it is known to reach.
declare -A routines=(
    [numpy.linalg.tests.test_linalg]='dgesv zgesv dgetrf zgetrf dgemm zgemm dpotrf'
    [scipy.linalg.tests.test_basic]='sgetrf dgetrf cgetrf zgetrf dgetri dgetrs dgecon dtrtrs dlan(ge|sy) dsy(trf|sv)'
    [scipy.linalg.tests.test_decomp]='[sdcz]ge(trf|sv)'
    [scipy.linalg.tests.test_decomp_cholesky]='dpotrf zpotrf dpotrs'
    [scipy.linalg.tests.test_decomp_ldl]='dsytrf zsytrf zhetrf'
    [scipy.linalg.tests.test_decomp_lu]='sgetrf dgetrf cgetrf zgetrf dgetrs'
    [scipy.linalg.tests.test_lapack]='dgetrf dtrcon dpotri dsycon zhecon'
    [scipy.linalg.tests.test_blas]='dgemm dtrsm dsyrk zherk'
    [scipy.linalg.tests.test_matfuncs]='dgetrf zgetrf'
)

test_module() { # test_module DEVICES MODULE
    local block=4 expected
    [[ $1 == host* ]] || block=16
    read -ra expected <<<"${routines[$2]}"
    # The slow tests take minutes: a hundred thousand tiny inverses, and huge SVDs.
    preloaded "$1" $block LD_PRELOAD="$with_blas" "$python" -m pytest \
        -q --tb=short --disable-warnings -m 'not slow' \
        -p no:cacheprovider --pyargs "$2" >results
    local status=$?
    tail -n $((status == 0 ? 1 : 100)) results
    all_offloaded "${expected[@]}" && [ $status = 0 ]
}

need "numpy's and SciPy's tests" "$python" -c 'import hypothesis, numpy, pytest, scipy'
run_on_backends test_module "${!routines[@]}"
finish
