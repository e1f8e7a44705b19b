#!/bin/sh
# A program with more rights than its user loads and writes no file that the user names.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

give_up() {
    skip "a setgid program" "$1"
    finish_early
}

# linked_run PROGRAM 'SETTINGS'
linked_run() {
    : >log
    # shellcheck disable=SC2086 # a list
    env -i LD_LIBRARY_PATH="${LD_LIBRARY_PATH:-}" $2 "./$1" suffix=_64_ bits=64 dgetrf \
        >out 2>err || echo "exit status $?" >>out
}

if readelf -d "$luge" | grep -q 'lib[a-z]*san\.so'; then give_up "built with a sanitizer"; fi

# Such a process has the same rules as a setuid one. Only we can enter this directory.
cp "$top_builddir/testing/interpose/faults/linked_client" plain
cp plain setgid
cp "$(command -v id)" probe
for group in $(id -G) 65534; do
    [ "$group" != "$(id -g)" ] && chgrp "$group" setgid probe 2>/dev/null && break
done
chmod g+s setgid probe
[ "$(./probe -g)" != "$(id -g)" ] || give_up "no second group, or the file system ignores setgid"

files="$offload LUGE_STRICT=1 LUGE_LOG=named.log LUGE_TRACE=named.json"
linked_run setgid "$files CUDA_VISIBLE_DEVICES=0"
ls >listing
check "a setgid program offloads, but writes no log or timeline" 1 out 'info=0 right' 0 listing named
linked_run plain "$files"
ls >listing
check "a plain copy writes both" 2 listing named

mkdir -p .config/luge
echo damaged | tee named.tuning >.config/luge/host-back-end_1x.tuning
for setting in "HOME=$PWD" "XDG_CONFIG_HOME=$PWD/.config" LUGE_TUNING=named.tuning; do
    linked_run setgid "$offload $setting"
    check "a setgid program reads no tuning file through ${setting%=*}" 1 out 'info=0 right' 0 err .
    linked_run plain "$offload $setting"
    check "a plain copy does" 1 err 'tuning file'
done

linked_run setgid "LUGE_LAPACK=$built/libmock_lapack.so"
check "a setgid program ignores LUGE_LAPACK" 1 out 'info=0 right'
linked_run plain "LUGE_LAPACK=$built/libmock_lapack.so"
check "a plain copy loads it" 1 out info=77

for variable in HWLOC_PLUGINS_PATH HWLOC_XMLFILE CUDA_INJECTION64_PATH CUBLAS_LOGDEST_DBG; do
    linked_run setgid "$offload LUGE_STRICT=1 $variable=named"
    check_end "with $variable it does not load the engine" 1 err "reason=no-engine .*$variable is set"
done
linked_run setgid "$offload HWLOC_XMLFILE=named"
check "and the CPU does the call" 1 out 'info=0 right' 0 err .
finish
