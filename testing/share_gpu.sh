#!/bin/sh
# Runs a test. Those that fill the GPU, or measure its free memory, get it to themselves.
[ -e /dev/nvidiactl ] || exec "$@"
case $1 in
*/full_card_test | */cuda_guest_test | */soak/short.sh | */ranks/one_card.sh) mode=--exclusive ;;
*) mode=--shared ;;
esac
exec flock --close $mode "${top_builddir:?}/Makefile" "$@"
