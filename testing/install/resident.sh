#!/bin/bash
# The example of a batch that is on the GPU already.
set -u
# shellcheck source=testing/external/foreign/common.sh
. "$(dirname "$0")/../external/foreign/common.sh"
gpu_devices=0

example() { # example DEVICES NAME
    preloaded "$1" auto "$build/examples/$2" && all_offloaded dgeinv_batch
}

run_on_gpu example resident_batch
finish
