#!/bin/sh
# A few seconds of the soak. What malloc caches for each driver thread would count as held.
export GLIBC_TUNABLES=glibc.malloc.tcache_count=0
TEST_SOAK_CALLS=2000 TEST_LARGEST_ORDER=200 exec "${top_builddir:?}/testing/interpose/soak/soak"
