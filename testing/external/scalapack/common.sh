# shellcheck shell=bash
# Starts four ranks on this machine, under Debian's Open MPI or MPICH.
# shellcheck source=testing/external/foreign/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../foreign/common.sh"
forget_settings
for name in $(compgen -e SLURM_); do unset "$name"; done
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_btl=self,vader
export LD_LIBRARY_PATH=$build/.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export LUGE_MIN_SIZE=1 LUGE_BLOCK=16 LUGE_THREADS=1 OPENBLAS_NUM_THREADS=1 LUGE_LOG=luge.log

# BLAS's names are left out, since ScaLAPACK would offload each of its tiny products.
# shellcheck disable=SC2034 # for the scripts
with_scalapack="$build/.libs/libluge.so $build/.libs/libluge-scalapack.so"
libraries=${TEST_LIBRARY_DIR:-/usr/lib/$(uname -m)-linux-gnu}

has_mpi() { # has_mpi openmpi|mpich
    command -v "mpirun.$1" && ls "$libraries/libscalapack-$1.so.2.2"
}

# A rank that hangs is a failure.
launch() { # launch openmpi|mpich COMMAND...
    rm -f luge.log
    timeout "${TEST_HANG_SECONDS:-240}" "mpirun.$1" -n "${TEST_RANKS:-4}" --bind-to none "${@:2}" </dev/null
}

calls() { # calls PATTERN: how many ScaLAPACK calls in the log match
    grep '^luge: routine=p' luge.log | grep -Ec -- "$1"
}

client=$build/testing/external/scalapack/client
scalapack=$libraries/libscalapack-openmpi.so.2.2

# The ranks that match the pattern get the first settings, and the others the second.
check() { # check PATTERN 'SETTING...' 'SETTING...' [few]
    # shellcheck disable=SC2016 # each rank expands these
    launch openmpi bash -c '[[ $OMPI_COMM_WORLD_RANK = $0 ]] && own=$1 || own=$2; exec env $own "${@:3}"' \
        "${@:1:3}" LD_PRELOAD="$with_scalapack $scalapack" "$client" check "$scratch/expected" "${@:4}" |
        grep -v 'had an illegal value'
    return "${PIPESTATUS[0]}"
}
