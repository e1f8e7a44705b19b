#!/bin/bash
# LAPACK's own tests of general, triangular and symmetric matrices, with every call offloaded.
set -u
# shellcheck source=testing/external/foreign/common.sh
. "$(dirname "$0")/common.sh"

# The programs read one list after another, and ignore whatever follows it on its line.
parameters() { # parameters LETTER NRHS ORDER...
    cat <<END
Parameters for testing luge
$(($# - 2))
${*:3}    rows
$(($# - 2))
${*:3}    columns
2
1 $2      right-hand sides
1
24        block size of the LAPACK behind luge
0         its crossover point
1
100       rank as a percentage, which these tests do not use
30.0      a test ratio must stay below this
T         test the computational routines
T         test the drivers
T         test the error exits
${1}GE 11    all eleven kinds of general matrix
${1}TR 10    and ten of triangle; the others are for ?latrs alone
1 2 3 4 5 6 7 8 9 10
${1}PO 9     all nine of positive definite matrix
END
    if [[ $1 == [SD] ]]; then echo "${1}SY 10"; else printf '%s\n' "${1}SY 11" "${1}HE 10"; fi
}

test_program() { # test_program DEVICES xlintst?
    local letter=${2#xlintst} block=8 nrhs=15 orders=(0 1 2 7 33 64 132)
    # Each order brings thousands of calls, and a call costs far more on a GPU.
    [[ $1 == host* ]] || block=32 nrhs=3 orders=(0 5 101)
    local -A panels=([s]=cpu [d]=gpu [c]=gpu [z]=cpu)
    local suites=7 hermitian=()
    [[ $letter == [sd] ]] || suites=9 hermitian=("$letter"{he{trf,trs,sv,tri,con},lanhe})
    local -x LUGE_PANEL=${panels[$letter]}
    parameters "${letter^}" "$nrhs" "${orders[@]}" |
        preloaded "$1" $block "$lapack_tests/$2" >results
    local status=$?

    # The programs exit with 0 even when tests fail.
    if [ $status != 0 ] || [ "$(grep -c 'passed the threshold' results)" != $suites ] ||
        [ "$(grep -c 'passed the tests of the error exits' results)" != $suites ]; then
        head -n 100 results
        return 1
    fi
    grep passed results
    all_offloaded "$letter"{getrf,getri,getrs,gesv,lange,gecon,trcon,trtri,trtrs} \
        "$letter"{{po,sy}{trf,trs,sv,tri,con},lansy} "${hermitian[@]}"
}

need "LAPACK's test programs" test -x "$lapack_tests/xlintstd"
run_on_backends test_program xlintst{s,d,c,z}
finish
