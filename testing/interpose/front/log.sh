#!/bin/sh
# The log, and the messages about settings.
# shellcheck source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

isolate mock "$built/mock_engine.so"
number='[0-9]+(\.[0-9]+)?'

run LUGE_MIN_SIZE=4 'dgetrf n=4 nrhs=2 trans=c zgetrs'
device='backend=mock devices=2 block=64 slabs=1 device_bytes=4096 panel=cpu steal=0.25 method=lu guard=growth'
timing="seconds=$number gflops=$number pid=[0-9]+"
check "a line for each call, and a summary" 3 log . 0 err . \
    1 log "^luge: routine=dgetrf m=3 n=3 route=forwarded reason=small info=0 $timing provider=/" \
    1 log "^luge: routine=zgetrs m=4 n=4 route=device nrhs=2 trans=C $device info=42 $timing\$" \
    1 log "^luge: summary calls=2 forwarded=1 device=1 failed=0 cpu=0 forwarded_seconds=$number "

run LUGE_LOG=STDERR dgetrf
check "LUGE_LOG=stderr" 2 err '^luge: ' 1 out .
run LUGE_LOG= dgetrf
check "an empty LUGE_LOG is no log" 0 err . 0 log .
run LUGE_LOG=kept dgetrf
run LUGE_LOG=kept sgetrf
check "a log is appended to" 2 kept routine= 2 kept summary
run '' 'dgetrf close chdir dgetrf'
check "a log survives closed descriptors and a change of directory" 2 log routine= 0 err .
run '' 'dgetrf dgetrf fork dgetrf'
check "a child's summary counts only its own calls" 1 log 'summary calls=1 ' 1 log 'summary calls=3 '
run 'LUGE_LOG=%h.%R.100%%p.%p MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2 PMI_RANK=7' 'dgetrf fork dgetrf'
for named in "$(uname -n)".7.100%p.*; do
    check "a name holds host, rank and pid" 1 "$named" "summary .* pid=${named##*.} rank=7\$"
    cat "$named" >>log
done
check "a forked child has a file of its own" 2 log summary 3 log 'routine=.* rank=7 '
for bad in 100% %x %%%; do
    run "LUGE_LOG=$bad LUGE_TRACE=$bad" dgetrf
    check "$bad is refused" 2 err "=\"$bad\": expected .* %h \(host\)" 1 out 'info=0 right'
done
for unwritable in /nowhere/log /dev/full; do
    run "LUGE_LOG=$unwritable" all
    check "$unwritable gets one warning" 16 out 'info=0 right' 1 err . \
        1 err "^luge: LUGE_LOG=\"$unwritable\": cannot write"
done

run 'LUGE_MIN_SIZE=1 MOCK_ENGINE=no-memory' dgetrf
check "a detail stays on its line" 2 log . 1 log ' detail="two\\nlines"$'
run '' all "LUGE_BLOCK=$(printf '6"4\n\033x')"
check "a bad value gets one escaped line, and the default" 16 out 'info=0 right' 1 err . \
    1 err '^luge: LUGE_BLOCK="6\\"4\\n\\x1bx": expected auto, or .* 4096; using the default$'
run '' dgetrf "LUGE_TRACE=$(printf '%05000d' 0)"
check "a long one is shortened" 1 err . 1 err '^luge: LUGE_TRACE="0+\.\.\.": expected a path'

luge=$top_builddir/.libs/libluge.so
printf 'format = 1\nlink_gb_per_s = 0.5\nend\n' >'my tuning'
run "$offload" dgetrf 'LUGE_TUNING=my tuning'
check "the line names the tuning file" 0 err . 1 log ' tuning="/.*/my tuning" '
echo damaged >damaged
run "$offload LUGE_TUNING=damaged" 'dgetrf sgetrf'
check "a damaged one gets one warning, and no mention" 2 out 'info=0 right' 1 err . 0 log tuning

# localedef complains of the categories left out, and writes the locale all the same.
printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n' >comma.def
localedef -c -i comma.def ./comma >/dev/null 2>&1
in_comma_locale="LOCPATH=$scratch LC_ALL= LANG=C LC_NUMERIC=comma"
# shellcheck disable=SC2086 # a list
if [ "$(env $in_comma_locale locale decimal_point 2>&1)" = , ]; then
    run "$in_comma_locale $offload LUGE_MEMORY=1.5G" dgetrf 'LUGE_TUNING=my tuning'
    check "numbers have a point in any locale" 0 err . 1 log ' seconds=[0-9]+\.[0-9]+ '
else
    skip "numbers have a point in any locale" "localedef cannot make a locale here"
fi
finish
