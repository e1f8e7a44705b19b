#!/bin/sh
# Three ranks on one real GPU, which they need to themselves.
top_srcdir=${top_srcdir:-$(cd "$(dirname "$0")/../../.." && pwd)}
# shellcheck source=testing/unit/ranks/common.sh
. "$top_srcdir/testing/unit/ranks/common.sh"
holder=$top_builddir/testing/unit/ranks/holder

if [ "${TEST_BACKEND:-}" != gpu ] &&
    { [ "${TEST_BACKEND:-}" = host ] || ! "$top_builddir/testing/support/find_gpu" >/dev/null; }; then
    skip "three ranks on a GPU" "no GPU is in use"
    finish_early
fi
visible=${CUDA_VISIBLE_DEVICES:-0}
export CUDA_VISIBLE_DEVICES="${visible%%,*}" MPI_LOCALNRANKS=3
MPI_LOCALRANKID=0 "$holder" env MPI_LOCALRANKID=1 "$holder" env MPI_LOCALRANKID=2 "$holder" \
    >out 2>err || echo "exit status $?" >>out
check "looking at the GPUs starts no context" 3 out early_context=0
check "each rank in turn gets nearly a third, and a right answer" \
    3 out 'held=1 solved=1 percent=(2[0-9]|3[0-3])$'
sed 's/^/# share: /' out

for rank in 0 1 2; do
    MPI_LOCALRANKID=$rank LUGE_MIN_SIZE=1 LUGE_STRICT=1 LUGE_LOG=rank.%r LD_PRELOAD=$luge \
        "$top_builddir/testing/interpose/front/client" prefix=scipy_ n=100 all >out.$rank 2>&1 &
done
wait
cat out.? >out
cat rank.? >log
check "all at once, their calls are offloaded and right" 48 out 'info=0 right' \
    48 log 'route=device .* gpus=0 ' 16 rank.2 'routine=.* rank=2$'
finish
