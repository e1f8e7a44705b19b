#!/bin/sh
# Folders that luge cannot be installed in are refused, before anything is built or copied.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"
unset MAKEFLAGS PREFIX

install_refuses() { # install_refuses COMPLAINT ARGUMENT...
    complaint=$1
    shift
    exits 2 "${MAKE:-make}" -C "$top_builddir" install DESTDIR="$scratch/staged" "$@" &&
        complains "$complaint" && [ ! -e "$scratch/staged" ]
    verdict "make install refuses ${*:-PREFIX in the environment}"
}

configure_refuses() { # configure_refuses COMPLAINT ARGUMENT
    exits 1 env -C "$scratch" source/configure "$2" && complains "$1"
    verdict "configure refuses $2"
}

install_refuses 'without blanks' 'PREFIX=/opt/my luge'
install_refuses 'without blanks' 'prefix=/opt/a:b'
install_refuses 'absolute path' PREFIX=luge
install_refuses 'absolute path' 'PREFIX=~/luge'
install_refuses 'absolute path' PREFIX=
install_refuses 'DESTDIR with a blank' DESTDIR="$scratch/staged/a b"
install_refuses 'outside PREFIX' PREFIX=/opt/luge exec_prefix=/elsewhere
install_refuses 'would not find' libdir=/elsewhere/lib
export PREFIX=/elsewhere
install_refuses 'the environment has PREFIX'
unset PREFIX

# The real source folder may hold a build, and configure would object to that first.
mkdir "$scratch/source"
ln -s "$top_srcdir/configure" "$top_srcdir/build-aux" "$top_srcdir/include" "$scratch/source"
configure_refuses 'without blanks' '--prefix=/opt/my luge'
configure_refuses '--prefix=/opt/luge' PREFIX=/opt/luge
finish
