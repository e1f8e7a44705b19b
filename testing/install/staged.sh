#!/bin/sh
# The tests of `make installcheck`, on a copy under a DESTDIR.
unset PREFIX
staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT
set -- "${MAKE:-make}" --no-print-directory -s -C "${top_builddir:?}" DESTDIR="$staged"
"$@" install >&2 && "$@" installcheck
