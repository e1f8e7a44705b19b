#!/bin/sh
# Logs and timelines that cannot be written, and what luge has no means to do.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

calls='dgesv dgetc2 count=1 native'
mkfifo unread
for file in /nowhere/trace /dev/full . unread; do
    run "$offload LUGE_TRACE=$file" "$calls"
    check "LUGE_TRACE=$file gets one warning" 3 out 'info=0 right' 3 log route=device \
        1 err . 1 err 'cannot write .*LUGE_TRACE'
done
for file in . unread; do
    run "$offload LUGE_LOG=$file" "$calls"
    check "LUGE_LOG=$file gets one warning" 3 out 'info=0 right' 1 err . 1 err 'LUGE_LOG.*cannot write'
done

# bare_run 'SETTINGS': prints the client's output and exit status, and leaves stderr alone.
bare_run() {
    # shellcheck disable=SC2086 # lists
    env --default-signal $offload $1 LD_PRELOAD="$luge $lapack" "$top_builddir/testing/interpose/front/client" $calls
    echo "status $?"
}

# Descriptor 5 becomes a pipe whose reader has gone.
exec 4<>unread
exec 5>unread 4<&-
bare_run 'LUGE_LOG=stderr LUGE_BLOCK=bad LUGE_TRACE=/nowhere/trace' >out 2>&5
check "a closed pipe as stderr raises no SIGPIPE" 3 out 'info=0 right' 1 out '^status 0$'
(ulimit -f 0 && bare_run 'LUGE_LOG=limited LUGE_TRACE=limited.json' 2>&1) | cat >out
check "a limit on file sizes raises no SIGXFSZ" 3 out 'info=0 right' 1 out '^status 0$' \
    2 out 'cannot write'

# The engine's archive has luge's own code. The module also has the CUDA runtime's. The driver
# thread exits only in place of the C library, once the program's last thread has ended; and
# nvcc gives device functions bodies for the host that exit, and that nothing calls.
excused=$(find "$top_srcdir/src" -name '*.cu' | sed 's,.*/,,; s/\.cu$//' | tr '\n' '|')driver
# libluge.so exits only where a LAPACK name has failed.
{ nm -D -u "$luge" | grep -v ' _exit' && nm -A -u "$top_builddir/src/.libs/libengine.a"; } |
    grep -Ev "[:-]($excused)\.o:.* exit\$" |
    sed -E 's/.* //; s/@.*//; s/^__(.*)_chk$/\1/' | sort -u >out
check "luge imports nothing that writes to stdout or ends the program" 1 out '^dlopen$' \
    1 out '^hwloc_topology_load$' 0 out '^(stdout|v?printf|puts|putchar)$' \
    0 out '^(_?exit|_Exit|quick_exit|abort|raise|kill|pthread_kill|v?errx?|error)$'
finish
