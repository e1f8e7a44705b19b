# shellcheck shell=bash
# The real LAPACKs that the scripts beside this one run programs over.
here=$(realpath "$(dirname "$0")")
# shellcheck source=testing/external/foreign/common.sh
. "$here/../foreign/common.sh"
gpu_devices=0,0
# shellcheck disable=SC2034
examples=$here/../../../examples

debian_systems=(/usr/lib/*/openblas-pthread)
system=$(realpath -m "${TEST_LIBRARY_DIR:-${debian_systems[0]}/..}")
mkl_files=("${TEST_MKL_DIR:-$build/mkl/lib}"/libmkl_rt.so.*)
mkl=$(realpath -m "${mkl_files[0]}")
export MKL_THREADING_LAYER=SEQUENTIAL # the others need more than oneMKL's own wheel

# Sets `bits`, the files `lapack` and `lapacke`, and `provider`, which matches the log's name for
# the first. oneMKL takes the width of its plain names from the environment.
# shellcheck disable=SC2034 # for those scripts
choose() { # choose openblas|reference|mkl|openblas64|mkl64
    bits=32 lapacke=$system/liblapacke.so.3 provider=openblas
    export MKL_INTERFACE_LAYER=GNU,LP64
    [[ $1 != *64 ]] || bits=64 lapacke=$system/liblapacke64.so.3 MKL_INTERFACE_LAYER=GNU,ILP64
    case $1 in
    openblas) lapack=$system/openblas-pthread/libopenblas.so.0 ;;
    openblas64) lapack=$system/openblas64-pthread/libopenblas64.so.0 provider=openblas64 ;;
    reference) lapack=$system/lapack/liblapack.so.3 provider=/lapack/liblapack ;;
    mkl*) lapack=$mkl lapacke=$mkl provider=libmkl ;;
    esac
}

# Sets `libraries` to those that are installed, and reports the others.
find_libraries() { # find_libraries NAME...
    local name
    libraries=()
    for name; do
        choose "$name"
        if has "$name and its LAPACKE" test -f "$lapack" -a -f "$lapacke"; then
            libraries+=("$name")
        fi
    done
}

# The programs make calls of order 3, which must reach their own LAPACK, and of order 50.
# shellcheck disable=SC2034
split=LUGE_MIN_SIZE=20

# Succeeds if each ROUTINE ran on the devices at order 50, where nothing with work to do went
# elsewhere, and went to PROVIDER at order 3.
was_split() { # was_split PROVIDER ROUTINE...
    local routine pattern
    for routine in "${@:2}"; do
        for pattern in 'm=50 n=50 route=device' \
            "m=3 n=3 route=forwarded reason=small .*provider=[^ ]*$1"; do
            grep -Eq "^luge: routine=$routine $pattern" luge.log && continue
            echo "no line of the log matches: routine=$routine $pattern"
            head -n 40 luge.log
            return 1
        done
    done
    ! grep ' n=50 ' luge.log | grep -Ev 'route=device|lange .* route=cpu|reason=query'
}

logged() { # logged COUNT PATTERN
    local count
    count=$(grep -Ec "^luge: routine=.*$2" luge.log)
    [ "$count" = "$1" ] && return
    echo "the log has $count lines, not $1, that match: $2"
    return 1
}
