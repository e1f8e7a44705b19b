#!/bin/bash
# C and Fortran programs and plug-ins, linked to each real LAPACK: preloaded, and relinked to luge.
set -u
# shellcheck source=testing/external/callers/libraries.sh
. "$(dirname "$0")/libraries.sh"
built=$build/testing/external/callers/built

# A machine that runs only the GPU half has the programs of an earlier run, and may have no compiler.
compile() { # compile c|f90|so NAME [LINK_OPTION]...
    [ "${TEST_BACKEND-}" != gpu ] || return 0
    local command=(cc "-DINTEGER=__INT${bits}_TYPE__" "$here/solver.c")
    [ "$1" != f90 ] || command=(gfortran "$examples/solver.f90")
    [ "$1$bits" != f9064 ] || command+=(-fdefault-integer-8)
    [ "$1" != so ] || command+=(-shared -fPIC)
    "${command[@]}" -o "$built-$2" "${@:3}" -lm
}

compile_over() { # compile_over c|f90|so NAME [LINK_OPTION]...
    compile "$1" "$2" -Wl,--no-as-needed "${@:3}" "$lapack" "$lapacke" -Wl,-rpath,"${lapack%/*}"
}

run() { # run DEVICES SETTING... PROGRAM...
    : >luge.log
    preloaded "$1" 16 "$split" \
        LD_LIBRARY_PATH="$build/.libs:${lapack%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "${@:2}"
}

program() { # program DEVICES LANGUAGE-LIBRARY
    local language=${2%-*} routines=(dgetrf dgetri) calls=10
    [ "$language" = c ] || routines=(z{getrf,getri,getrs,gesv}) calls=8
    choose "${2#*-}"
    compile_over "$language" "$2" && run "$1" "$built-$2" &&
        was_split "$provider" "${routines[@]}" && logged $calls '' || return
    compile_over "$language" "$2-relinked" "$build/.libs/libluge.so" &&
        run "$1" LD_PRELOAD= "$built-$2-relinked" &&
        was_split "$provider" "${routines[@]}" && logged $calls ''
}

luge_alone() { # luge_alone DEVICES NAME
    choose openblas
    compile c alone "$build/.libs/libluge.so" && run "$1" LD_PRELOAD= "$built-alone" &&
        was_split '.* found_by=last-resort' d{getrf,getri,getrs,gesv} && logged 10 ''
}

# Each is loaded RTLD_LOCAL, called and closed, twice over. Their small calls must each reach their
# own libraries, also on the shorter path that they take without a log.
plugins() { # plugins DEVICES preloaded|relinked|both:LIBRARY+LIBRARY...
    local way=${2%:*} mixture=${2#*:} name file steps=() providers=() log preload=() link=()
    [ "$way" = preloaded ] || link=("$build/.libs/libluge.so")
    [ "$way" != relinked ] || preload=(LD_PRELOAD=)
    for name in ${mixture//+/ }; do
        choose "$name"
        file=$name${link:+-relinked}.so
        compile_over so "$file" "${link[@]}" || return
        steps+=("plugin=$built-$file") providers+=("$provider")
    done
    for log in '' luge.log; do
        run "$1" LUGE_LOG=$log "${preload[@]}" "$build/testing/interpose/front/client" \
            "${steps[@]}" "${steps[@]}" >results
        [ "$(grep -cx 'plugin info=0' results)" = $((2 * ${#steps[@]})) ] || ! cat results || return
    done
    for provider in "${providers[@]}"; do
        was_split "$provider" dgetrf dgetri || return
    done
    logged $((20 * ${#steps[@]})) ''
}

can_have() { # can_have NAME COMPILER
    if [ "${TEST_BACKEND-}" = gpu ]; then test -x "$built-$1"; else command -v "$2"; fi
}

need "a C compiler" can_have c-reference cc
find_libraries openblas reference openblas64 mkl mkl64
programs=("${libraries[@]/#/c-}")
! has gfortran can_have f90-reference gfortran || programs+=("${libraries[@]/#/f90-}")
run_on_backends program "${programs[@]}"
run_on_backends luge_alone "a program linked to luge alone"

mixtures=()
[[ ${libraries[*]} != *reference*openblas64* ]] ||
    mixtures+=({preloaded,relinked,both}:reference+openblas64 preloaded:openblas64+reference)
[[ ${libraries[*]} != *openblas64*mkl* ]] ||
    mixtures+=(preloaded:openblas64+mkl relinked:openblas+mkl64)
run_on_backends plugins "${mixtures[@]}"
finish
