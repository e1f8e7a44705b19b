#!/bin/bash
# The Python package, against the numpy and the SciPy that it stands in for.
set -u
# shellcheck source=testing/external/foreign/common.sh
. "$(dirname "$0")/../external/foreign/common.sh"
forget_settings
use_python_package

# Python must load a sanitizer first, and leaks by design.
sanitizer=$(ldd "$build/.libs/libluge.so" | awk '/libasan/ { print $3 }')
export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0

run_tests() { # run_tests DEVICES FILE
    local block=8
    [[ $1 == host* ]] || block=16
    env LD_PRELOAD="$sanitizer" LUGE_DEVICES="$1" LUGE_BLOCK=$block LUGE_MIN_SIZE=1 LUGE_THREADS=2 \
        OPENBLAS_NUM_THREADS=1 "$python" -m pytest -q --tb=short -ra \
        -p no:cacheprovider "$source/testing/python/$2"
}

if "$python" -c 'import numpy, pytest, scipy' >&2; then
    run_on_backends run_tests test_functions.py test_linalg.py test_starting.py
else
    has "numpy, SciPy and pytest" false
fi
finish
