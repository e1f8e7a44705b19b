# Sourced by the tests beside it.
# shellcheck shell=sh source=testing/interpose/front/common.sh
. "${top_srcdir:?}/testing/interpose/front/common.sh"

# From now on the engine has the cards in MOCK_CARDS: see mock_cards.c.
use_mock_cards() {
    if ! grep -q '^#define LUGE_WITH_CUDA' "$top_builddir/config.h"; then
        skip "mock cards" "built without CUDA"
        finish
        exit
    fi
    isolate carded "$top_builddir/testing/unit/ranks/.libs/carded_engine.so"
}

# as_rank NUMBER COUNT prints a launcher's variables.
as_rank() {
    echo "MPI_LOCALRANKID=$1 MPI_LOCALNRANKS=$2"
}
