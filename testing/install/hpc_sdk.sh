#!/bin/bash
# configure on the NVIDIA HPC SDK's layout, made of links to the Toolkit whose nvcc is on PATH.
set -u
source=$(realpath "$(dirname "$0")/../..")
# shellcheck source=testing/support/tap.sh
. "$source/testing/support/tap.sh"
toolkit=$(realpath "$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc)") || exit
toolkit=${toolkit%/bin/nvcc}
cd -P "$scratch" || exit
sdk=$PWD/sdk
cuda=$sdk/cuda/1.0 math=$sdk/math_libs/1.0

mkdir -p "$cuda" "$math"/{include,lib64} "$sdk/compilers/bin"
cp -RLs "$toolkit"/{bin,nvvm,targets} "$cuda"
ln -rs "$cuda/targets/$(uname -m)-linux/include" "$cuda/include"
ln -rs "$cuda/targets/$(uname -m)-linux/lib" "$cuda/lib64"
mv "$cuda"/include/cu{blas,solver,sparse}* "$math/include"
mv "$cuda"/lib64/libcu{blas,solver,sparse}* "$math/lib64"
printf '#!/bin/sh\nexec %s "$@"\n' "$cuda/bin/nvcc" >"$sdk/compilers/bin/nvcc"
chmod +x "$sdk/compilers/bin/nvcc"

"$source/configure" --quiet --with-cuda="$sdk" --disable-dependency-tracking FC=no
report $? "configure takes the SDK's folder" || finish_early

# Built as luge-bench is, less luge's own libraries.
cat >program.c <<END
#include <cusolverDn.h>
int main(void) { int major; return cusolverGetProperty(MAJOR_VERSION, &major); }
END
# shellcheck disable=SC2016 # make expands these
make -s probe --eval 'probe: program.o ; $(LINK) $< $(filter-out %.la,$(bench_libs)) $(bench_flags)' &&
    env -u LD_LIBRARY_PATH ./probe
report $? "a program builds with cuSOLVER, and starts"
env -u LD_LIBRARY_PATH ldd probe >libraries
grep "libcublas\.so.* => $math/" libraries && grep "libnvJitLink\.so.* => $cuda/" libraries
report $? "it loads the SDK's libraries"

blackwell=$("$cuda/bin/nvcc" --list-gpu-code | grep -Ecx 'sm_(100|120)')
[ "$(grep ^CUDA_GENCODE Makefile | grep -Eo 'sm_(80|90|100|120)' | wc -l)" = $((2 + blackwell)) ]
report $? "by default there is code for Ampere, Hopper and, if nvcc knows it, Blackwell"
finish
