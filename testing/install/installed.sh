#!/bin/bash
# Builds and runs the installed examples against the installed luge, and needs no other part of its
# source or build. It loads the modules with each system that LMOD_CMD or MODULES_CMD names.
# Usage: installed.sh LIBDIR DOCDIR [MODULEFILESDIR]
set -u
# shellcheck source=testing/external/foreign/common.sh
. "$(dirname "$0")/../external/foreign/common.sh"
libdir=$1 examples=$2/examples modulefiles=${3-}
read -ra cc <<<"${CC:-cc}"
read -ra fc <<<"${FC:-gfortran}"

# So that only the way under test can lead to luge, and only these settings apply.
unset LD_PRELOAD MAKEFLAGS MAKEFILES "${!LUGE_@}"
[ "${fc[0]}" != no ] || unset FC
export LUGE_TUNING=none LUGE_LOG=luge.log LUGE_MIN_SIZE=20 LUGE_STRICT=1 LUGE_DEVICES=host,host

# Drops the libraries that seem unused, as Ubuntu's compilers do by default.
strict_linker=-Wl,--as-needed
read -ra lapack <<<"${OPENBLAS_LIBS:-$(pkg-config --libs openblas)}"

check() { # check NAME COMMAND...
    mkdir "$scratch/$tests"
    (cd "$scratch/$tests" && "${@:2}") >"$scratch/output" 2>&1
    report $? "$1" || sed 's/^/# /' "$scratch/output"
}

# Succeeds if PROGRAM does, and the log then has a line like each PATTERN.
logs() { # logs PROGRAM PATTERN...
    local pattern
    : >luge.log
    # shellcheck disable=SC2086 # with its arguments
    $1 || return
    for pattern in "${@:2}"; do
        grep -Eq "^luge: routine=$pattern" luge.log && continue
        echo "$1: no line of the log matches $pattern"
        cat luge.log
        return 1
    done
}

run_native() { # run_native PROGRAM
    logs "$1" 'dgesv .* route=device'
}

run_c() { # run_c PROGRAM
    logs "$1 50" 'dgetrf .* route=device' && logs "$1 3" 'dgetrf .* found_by=next'
}

run_fortran() { # run_fortran PROGRAM
    logs "$1" 'zgesv m=50 .* route=device' 'zgesv m=3 .* found_by=next'
}

compile() { # compile 'COMPILER' EXAMPLE [LIBRARY]...
    local flags
    flags=$(pkg-config --cflags --libs luge) || return
    # shellcheck disable=SC2086 # lists of words
    $1 "$examples/$2" $strict_linker $flags "${@:3}"
}

c_by_pkg_config() {
    compile "${cc[*]}" native.c -lm && run_native ./a.out &&
        compile "${cc[*]}" plain_lapack.c "${lapack[@]}" && run_c ./a.out
}

cxx_by_pkg_config() {
    compile "c++ -x c++ -Wall -Wextra -pedantic -Werror" native.c && run_native ./a.out
}

fortran_by_pkg_config() {
    compile "${fc[*]}" solver.f90 "${lapack[@]}" && run_fortran ./a.out &&
        compile "${fc[*]}" native.f90 && run_native ./a.out
}

by_cmake() {
    LDFLAGS=$strict_linker cmake -S "$examples" -B . -DBLA_VENDOR=OpenBLAS \
        -DCMAKE_LIBRARY_PATH="${lapack[0]#-L}" && cmake --build . &&
        run_native ./native_c && run_c ./plain_lapack || return
    [ "${fc[0]}" = no ] || { run_fortran ./solver && run_native ./native_fortran; }
}

# gfortran says what C would declare for the module, and C compares that with luge.h. To Fortran,
# every pointer that it does not follow is a void *.
module_matches_header() {
    local include
    include=$(pkg-config --variable=includedir luge)
    gfortran -std=f2008 -fsyntax-only -fc-prototypes "$include/luge.f90" |
        sed 's/void \*\*/void */g' >module.h
    sed -E 's/struct luge_context/void/; s/[a-z_]+ \*const ([ab])\[\]/const void *\1/g
        s/^const char \*/void */' "$include/luge.h" >header.h
    "${cc[@]}" -fsyntax-only -include header.h -x c module.h || return
    diff <(grep -o 'luge_[a-z0-9_]*(' header.h | sort) \
        <(tr -d ' ' <module.h | grep -o 'luge_[a-z0-9_]*(' | sort) &&
        diff <(grep -o 'LUGE_[A-Z_]* = -[0-9]*' header.h) \
            <(grep -o 'LUGE_[A-Z_]* = .*' "$include/luge.f90")
}

module_command() { # module_command SYSTEM ARGUMENT...
    local changes
    changes=$("$1" bash "${@:2}") && eval "$changes"
}

# What a program would see, less the module system's own records.
environment() {
    env | grep -Ev '^(_|(LOADED)?MODULES|LMOD)' | sort
}

with_module() { # with_module SYSTEM MODULE COMMAND...
    export LMOD_DUPLICATE_PATHS=yes # or Lmod tidies the user's PATH
    module_command "$1" use "$modulefiles" && module_command "$1" unload luge luge-preload &&
        environment >before && module_command "$1" load "$2" && "${@:3}" &&
        module_command "$1" unload "$2" && environment | diff before -
}

paths_are_set() {
    "${cc[@]}" "$examples/native.c" -lluge -lm && run_native ./a.out &&
        "${cc[@]}" "$examples/plain_lapack.c" "${lapack[@]}" && run_c 'luge run ./a.out' &&
        ! logs './a.out 3' . && c_by_pkg_config || return
    [ "${fc[0]}" = no ] || fortran_by_pkg_config || return
    ! command -v cmake || by_cmake || return
    man_finds_pages
}

man_finds_pages() {
    ! command -v man || { man -w 1 luge && man -w 3 luge && man -w 7 luge-settings; }
}

is_preloaded() {
    "${cc[@]}" "$examples/plain_lapack.c" "${lapack[@]}" && run_c ./a.out && man_finds_pages
}

if [ ! -e "$libdir/libluge.so" ]; then
    echo "luge is not installed in $libdir. Run make install, with the same PREFIX and DESTDIR." >&2
    exit 1
fi
need "a C compiler and pkg-config" hash "${cc[0]}" pkg-config

for system in LMOD_CMD MODULES_CMD; do
    if [ -z "$modulefiles" ]; then
        skip "modules by $system" "not installed in their place"
    elif has "a module system in $system" test -n "${!system-}"; then
        check "module load luge, by $system" with_module "${!system}" luge paths_are_set
        MANPATH=/usr/share/man check "module load luge-preload, by $system" \
            with_module "${!system}" luge-preload is_preloaded
    fi
done

export PKG_CONFIG_PATH=$libdir/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export CMAKE_PREFIX_PATH=$libdir/cmake${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
check "C, through pkg-config" c_by_pkg_config
! has "a C++ compiler" command -v c++ || check "C++, through pkg-config" cxx_by_pkg_config
! has "the compiled Fortran module" test -f "$libdir/luge/luge.mod" ||
    check "Fortran, through pkg-config" fortran_by_pkg_config
! has CMake command -v cmake || check "the examples, through CMake" by_cmake
! has gfortran command -v gfortran ||
    check "the Fortran module matches luge.h" module_matches_header
finish
