#!/bin/bash
# numpy's and SciPy's linear algebra tests, with every call offloaded: by the preload, and under
# `python -m luge`.
set -u
# shellcheck source=testing/external/foreign/common.sh
. "$(dirname "$0")/common.sh"

use_python_package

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

# Only the Python package makes these calls.
declare -A routines_of_package=(
    [numpy.linalg.tests.test_linalg]='dgeinv zgeinv dgetri_batch dgetrs_batch dgetrf_batch dpotrf'
    [scipy.linalg.tests.test_basic]='dgeinv dgecon dtrtrs'
    [scipy.linalg.tests.test_decomp_cholesky]='dpotrf dpotrs'
    [scipy.linalg.tests.test_decomp_lu]='dgetrf dgetrs'
)

test_module() { # test_module DEVICES '[PYTHON -m luge] MODULE'
    local block=4 expected command module=${2##* }
    [[ $1 == host* ]] || block=16
    if [ "$module" = "$2" ]; then
        command=(LD_PRELOAD="$with_blas" "$python")
        read -ra expected <<<"${routines[$module]}"
    else
        command=(LD_PRELOAD= "${pythons[${2%% *}]}" -m luge --no-summary)
        read -ra expected <<<"${routines_of_package[$module]:-${routines_of_package[${module}_lu]}}"
    fi
    # The slow tests take minutes: a hundred thousand tiny inverses, and huge SVDs.
    preloaded "$1" $block "${command[@]}" -m pytest \
        -q --tb=short --disable-warnings -m 'not slow' \
        -p no:cacheprovider --pyargs "$module" >results
    local status=$?
    tail -n $((status == 0 ? 1 : 100)) results
    all_offloaded "${expected[@]}" && [ $status = 0 ]
}

imports='import hypothesis, numpy, pytest, scipy'
need "numpy's and SciPy's tests" "$python" -c "$imports"
declare -A pythons=([python]=$python)
! has "Debian's numpy and SciPy" /usr/bin/python3 -c "$imports" || pythons[debian]=/usr/bin/python3
jobs=("${!routines[@]}")
for name in "${!pythons[@]}"; do
    for module in "${!routines_of_package[@]}"; do
        # Before SciPy 1.11, LU's tests are in test_decomp.
        "${pythons[$name]}" -c "import $module" 2>/dev/null || module=${module%_lu}
        jobs+=("$name -m luge $module")
    done
done
run_on_backends test_module "${jobs[@]}"
finish
