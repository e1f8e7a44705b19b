#!/bin/bash
# Debian's numpy and SciPy, Octave and R, over each real LAPACK that they can use.
set -u
# shellcheck source=testing/external/callers/libraries.sh
. "$(dirname "$0")/libraries.sh"
python=/usr/bin/python3
octave=(octave-cli --norc --no-history --quiet)

# These programs ask for liblapack.so.3 and libblas.so.3. OpenBLAS's directory has both, and either
# brings in all its routines. oneMKL has neither, and is preloaded after luge.
search_path() {
    echo "${lapack%/*}:$system/blas${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
}

program() { # program DEVICES python|octave|R-LIBRARY
    choose "${2#*-}"
    local path preload=$build/.libs/libluge.so
    path=$(search_path)
    [ "$lapack" != "$mkl" ] || preload+=" $mkl"
    local run=(preloaded "$1" 16 "$split" LD_PRELOAD="$preload"
        LD_LIBRARY_PATH="$path" R_LD_LIBRARY_PATH="$path")
    case ${2%-*} in
    python)
        "${run[@]}" $python "$examples/solver.py" &&
            was_split "$provider" {d,z}{getrf,getri,getrs,gesv}
        ;;
    octave)
        "${run[@]}" "${octave[@]}" "$examples/solver.m" && was_split "$provider" {d,z}getr{f,i,s}
        ;;
    R)
        "${run[@]}" Rscript --vanilla --default-packages=NULL "$examples/solver.R" &&
            was_split "$provider" dgetrf dgesv zgesv
        ;;
    esac
}

# Some fail without luge. Those that fail with it must be among them. The plain run is over the
# reference LAPACK, since two rest on OpenBLAS's taking Inf / Inf for 0.
octaves_own() { # octaves_own DEVICES NAME
    choose reference
    LD_LIBRARY_PATH=$(search_path)
    export LD_LIBRARY_PATH
    local script='
        for name = {"inv", "lu", "det", "rcond"}
          file = [__octave_config_info__("octtestsdir") "/libinterp/corefcn/" name{1} ".cc-tst"];
          [passed, count] = test (file, "quiet", stdout);
          printf ("%s passed %d of %d\n", name{1}, passed, count);
        end'
    OPENBLAS_NUM_THREADS=1 "${octave[@]}" --eval "$script" >plain 2>errors &&
        preloaded "$1" 2 "${octave[@]}" --eval "$script" >results 2>errors || ! cat errors || return
    grep -E '^[a-z]+ passed [1-9]' results | tee passed
    if [ "$(wc -l <passed)" != 4 ] || grep '^\*\*\*\*\* ' results | grep -qvxFf plain ||
        ! paste <(grep -E '^[a-z]+ passed ' plain) passed | awk '$8 < $3 { exit 1 }'; then
        diff plain results
        return 1
    fi
    all_offloaded {s,d,c,z}getrf {s,d}getri
}

find_libraries openblas reference mkl
programs=()
! has "Debian's numpy and SciPy" $python -c 'import scipy.linalg' ||
    programs+=("${libraries[@]/#/python-}")
! has R command -v Rscript || programs+=("${libraries[@]/#/R-}")
if has Octave command -v octave-cli; then
    programs+=("${libraries[@]/#/octave-}")
    run_on_backends octaves_own "Octave's tests of inv, lu, det and rcond"
fi
run_on_backends program "${programs[@]}"
finish
