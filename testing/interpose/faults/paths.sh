#!/bin/sh
# Where logs and timelines go, and that they destroy nothing there.
# shellcheck source=testing/interpose/faults/common.sh
. "${top_srcdir:?}/testing/interpose/faults/common.sh"
: >err
: >log

mkdir empty
for word in 0 off None no false; do
    (cd empty && host "$offload LUGE_LOG=$word LUGE_TRACE=$word LUGE_TUNING=$word" '') >out 2>err
    ls empty >listing
    check "$word turns a log, a timeline and tuning off" 1 out '^right$' 0 err . 0 listing .
done
(cd empty && host "$offload LUGE_LOG=on LUGE_TRACE=on" '') >out 2>err
ls empty >listing
check "on is a log on stderr, and no name for a timeline" 1 err route=device \
    1 err 'LUGE_TRACE="on": expected' 0 listing .

for case in stdout:out /dev/stdout:out /dev/stderr:err err:err /dev/fd/3:third; do
    host "LUGE_LOG=${case%:*}" talk >out 2>err 3>third
    check "LUGE_LOG=${case%:*} and the program both keep their lines" 7 "${case#*:}" . \
        3 "${case#*:}" '^luge: routine=dgetrf .* found_by=[a-z]+$' 3 "${case#*:}" '^right says the program$'
done
echo earlier >third
host LUGE_LOG=/dev/fd/3 '' >out 3<>third
check "a log on a descriptor goes after what its file holds" 1 third '^earlier$' 1 third '^luge: routine'

for trace in third /dev/stderr log; do
    run_host "$offload LUGE_TRACE=$trace" ''
    check "LUGE_TRACE=$trace is refused" 1 err . 1 err 'cannot write .*LUGE_TRACE' 2 log . \
        1 third '^earlier$'
done

mkdir -p '100%p/sub'
printf 'format = 1\nend\n' >'100%p/tuning'
relative="$offload LUGE_LOG=moved.log LUGE_TRACE=moved.json LUGE_TUNING=tuning"
# stayed NAME
stayed() {
    ls '100%p/sub' >listing
    check "$1" 1 out '^right$' 0 listing . 1 '100%p/moved.log' 'route=device .*tuning=.*tuning' \
        1 '100%p/moved.json' '"CPU of process'
    rm -f '100%p'/moved.*
}
(cd '100%p' && host "$relative" chdir) >out 2>err
stayed "relative paths do not follow a change of directory before the first call"
# shellcheck disable=SC2086,SC2016 # a list; for the inner shell
(cd '100%p' && env $relative "$top_builddir/luge" run --no-summary \
    sh -c 'cd sub && exec "$0"' "$top_builddir/testing/interpose/faults/host") >out 2>err
stayed "nor into the directory of a child of luge run"
finish
