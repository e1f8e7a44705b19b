#!/bin/bash
# The last commit, cloned by its URL and installed as the README says, works once the clone is gone.
set -u
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=testing/support/tap.sh
. "$source/testing/support/tap.sh"
forget_settings
cd "$scratch" || exit

git clone --quiet --depth 1 "file://$source" clone &&
    clone/quickstart demo --without-cuda CFLAGS=-O0 >/dev/null &&
    make -s -C clone/build install PREFIX="$scratch/luge" >/dev/null
report $? "a clone builds and installs" || finish_early
rm -rf clone

read -ra lapack < <(pkg-config --libs openblas)
cc luge/share/doc/luge/examples/plain_lapack.c "${lapack[@]}" &&
    LUGE_DEVICES=host,host LUGE_MIN_SIZE=1 LUGE_LOG=log luge/bin/luge run ./a.out 200 &&
    grep 'routine=dgetrf .* route=device' log
report $? "its luge run offloads an unchanged program's calls"
finish
