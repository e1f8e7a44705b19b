#!/bin/bash
# python.sh PREFIX WHEEL: both ways to install the Python package, each in a fresh environment
# outside the checkout. It needs git and a package index.
set -u
source=$(realpath "$(dirname "$0")/../..") prefix=$(realpath "$1") wheel=$(realpath "$2")
# shellcheck source=testing/support/tap.sh
. "$source/testing/support/tap.sh"
forget_settings
cd "$scratch" || exit
cat >script.py <<END
import numpy as np
assert np.allclose(np.linalg.inv(np.eye(9) + 1), np.eye(9) - 0.1)
END

install_in() { # install_in ENVIRONMENT REQUIREMENT
    python3 -m venv "$1" && CC=false "$1/bin/pip" install --quiet "$2"
}

offloads() { # offloads ENVIRONMENT
    "$1/bin/python" -m luge --devices=host --min-size=1 script.py 2>&1 | grep 'device .* dgeinv'
}

install_in thin "git+file://$source#subdirectory=python" && PATH=$prefix/bin:$PATH offloads thin
report $? "from git, beside an installed luge"
LD_LIBRARY_PATH=$prefix/lib offloads thin
report $? "and beside its library alone"

install_in full "$wheel" && offloads full && full/bin/luge --library | grep -F "$scratch/full/"
report $? "the wheel, with its own libraries and command"
engine=$(echo full/lib/*/site-packages/luge/native/libluge-engine.so)
ldd "$engine" | grep "libhwloc.* => .*full/"
report $? "it has its own hwloc"
# Without a driver the engine never loads cuBLAS, so a copy of it is made to need that.
cublas=$(find full -name 'libcublas.so.*' -printf %f)
cp "$engine" "$engine.probe" && "${wheel%/dist/*}/wheel/tools/bin/patchelf" --add-needed "$cublas" \
    "$engine.probe" && LD_LIBRARY_PATH='' ldd "$engine.probe" | grep "$cublas => .*full/"
report $? "its engine finds cuBLAS in NVIDIA's wheel"
finish
