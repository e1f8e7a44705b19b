#!/bin/bash
# ScaLAPACK's own tests of LU, inverses and Cholesky, with every call offloaded, under both MPIs.
set -u
# shellcheck source=testing/external/scalapack/common.sh
. "$(dirname "$0")/common.sh"

declare -A routines=([lu]='getrf getrs' [inv]='getrf getri potrf potri' [llt]='potrf potrs')

run_tester() { # run_tester DEVICES 'MPI PROGRAM'
    local mpi=${2% *} program=${2#* } input routine
    local folder=$libraries/scalapack/$mpi-tests
    # Iterative refinement would make a hundred times as many solves, all alike.
    for input in LU INV LLT; do
        sed -E "s/^T(\s)/F\1/; s/^[34](\s+number of NB's)/2\1/" "$folder/$input.dat" >$input.dat
    done
    [[ $program != x[sz]* ]] || sed -i "s/^'U'/'L'/" LLT.dat
    launch "$mpi" env LUGE_DEVICES="$1" LD_PRELOAD="$with_scalapack" "$folder/$program" >results ||
        ! tail results || return
    grep -E 'tests (completed|skipped)' results
    for routine in ${routines[${program:2}]}; do
        [ "$(calls "routine=p${program:1:1}$routine .*route=device")" -gt 0 ] || return
    done
    grep -Eq '^ *[1-9][0-9]* tests completed and passed' results && ! grep FAILED results &&
        [ "$(calls route=device)" = "$(calls 'route=device|reason=[^qe]')" ]
}

for mpi in openmpi mpich; do
    ! has "ScaLAPACK's tests over $mpi" ls "$libraries/scalapack/$mpi-tests/xdlu" ||
        run_on_backends run_tester "$mpi "x{s,d,c,z}{lu,inv,llt}
done
finish
