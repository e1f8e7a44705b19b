#!/bin/sh
# make_wheel.sh SOURCE NVCC, in the build: a wheel in ./dist with the Python package, luge's
# libraries and its command. NVCC is empty in a build without CUDA.
set -eu
source=$1 nvcc=$2
stage=$PWD/wheel
native=$stage/package/luge/native

rm -rf "$stage/package" "$stage/plain"
python3 -m venv "$stage/tools"
PATH=$stage/tools/bin:$PATH
pip install --quiet auditwheel patchelf wheel

cp -R "$source/python" "$stage/package"
chmod -R u+w "$stage/package"
cp "$source/LICENSE" "$stage/package"
mkdir "$native"
for file in luge libluge.so.0 libluge-blas.so.0 libluge-scalapack.so.0 libluge-timer.so.0 \
    libluge-engine.so; do
    strip --strip-debug -o "$native/$file" ".libs/$file"
done
# NVIDIA's wheels put cuBLAS in one of the last two, from CUDA 13 and before it.
major=${nvcc:+$("$nvcc" --version | sed -n 's/.*release \([0-9]*\).*/\1/p')}
nvidia=\$ORIGIN/../../nvidia
patchelf --set-rpath "\$ORIGIN" "$native/luge" "$native"/libluge-*.so.0
patchelf --set-rpath "$nvidia/cu$major/lib:$nvidia/cublas/lib" "$native/libluge-engine.so"

case $major in
'') cublas= ;;
12) cublas=', "nvidia-cublas-cu12"' ;;
*) cublas=", \"nvidia-cublas==$major.*\"" ;;
esac
sed -i "/^dependencies/s/]/$cublas]/" "$stage/package/pyproject.toml"
cat >>"$stage/package/pyproject.toml" <<END
license-files = ["LICENSE"]
scripts.luge = "luge._library:run_command"
END

pip wheel --quiet --no-deps --wheel-dir "$stage/plain" "$stage/package"
wheel tags --remove --platform-tag "linux_$(uname -m)" "$stage"/plain/*.whl
auditwheel repair --wheel-dir dist "$stage"/plain/*.whl # adds hwloc
