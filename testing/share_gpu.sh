#!/bin/sh
# Runs a test. Those that fill the GPU, or measure its free memory, get it to themselves.
if [ -n "${TEST_SKIP-}" ] && echo "${1##*/}" | grep -Eqx "$TEST_SKIP"; then
    echo '1..0 # SKIP by TEST_SKIP'
    exit
fi
[ -e /dev/nvidiactl ] || exec "$@"
case $1 in
*/full_card_test | */cuda_guest_test | */soak/short.sh | */ranks/one_card.sh) mode=--exclusive ;;
*) mode=--shared ;;
esac
exec flock --close $mode "${top_builddir:?}/Makefile" "$@"
