#!/bin/sh
# luge check, on healthy host devices and on ones with each fault.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"
export OPENBLAS_NUM_THREADS=1

exits 0 env LUGE_DEVICES=host,host,host "$luge" check && prints '^Passed' && [ ! -s "$err" ] &&
    [ "$(grep -c '^  dgetrf n=.* GFLOP/s .* ok' "$out")" = 4 ] &&
    [ "$(grep -c '^  link from device . to . .* GB/s .* ok' "$out")" = 6 ]
verdict 'three healthy devices pass alone, together and over each link'
exits 1 "$luge" check && prints '^FAILED' && complains 'opening the devices: ' &&
    complains 'nvidia-smi lists the GPU'
verdict 'no GPU'
exits 1 env LUGE_DEVICES=none "$luge" check && complains 'LUGE_DEVICES is none'
verdict 'the devices turned off'
exits 2 "$luge" check --timeout=0 && exits 2 "$luge" check now
verdict 'bad arguments'

cp "$top_builddir/.libs/luge" "$top_builddir/.libs/libluge.so.0" "$scratch"
check() { # check STATUS DEVICES FAULT OPTION...
    status=$1 devices=$2 fault=$3
    shift 3
    exits "$status" env LD_LIBRARY_PATH="$scratch${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
        LUGE_DEVICES="$devices" TEST_FAULT="$fault" "$scratch/luge" check "$@"
}
check 1 host '' && complains 'loading the engine: ' && complains 'Install luge again'
verdict 'no engine'

cp "$top_builddir/testing/tools/.libs/faulty_engine.so" "$scratch/libluge-engine.so"
while IFS='|' read -r devices fault cause cure; do
    check 1 "$devices" "$fault" && ! prints Passed && grep -Eq "$cause" "$err" && complains "$cure"
    verdict "$fault"
done <<'END'
host|failing gemm|Device 0 .*: dgetrf n=64: injected failure|Xid errors
host|crashing gemm|dgetrf n=64: it crashed|Xid errors
host|first full|dgetrf n=64: 0 bytes on a device|holds the GPU's memory
host|wrong gemm|dgetrf n=64: the result is wrong|Do not trust
host|wrong download|dgetrf n=64: the result is wrong|Do not trust
host|wrong factor|dgetrf n=64: the result is wrong|Do not trust
host|wrong potf2|zposv n=64: the result is wrong|Do not trust
host|wrong divide by D|dsysv n=64: the result is wrong|Do not trust
host|wrong batch|dgetrf_batch .*: the result is wrong|Do not trust
host,host|second full|together: dgetrf n=128: only 1 of the 2 devices|holds the GPU's memory
host,host|wrong receive|from device 1 to 0: it delivers wrong data|IOMMU
host,host|fluke receive|from device 1 to 0: it delivers wrong data|IOMMU
host,host|strangers|from device 1 to 0: they are not peers|LUGE_PEER=off
END
export LUGE_PEER=off
check 0 host,host 'wrong receive' && prints 'links between devices are not tested'
verdict 'with LUGE_PEER=off, bad links do not matter'
check 1 host 'hung gemm' --timeout=1 && complains ': no answer in 1 s'
verdict 'a device that hangs'
finish
