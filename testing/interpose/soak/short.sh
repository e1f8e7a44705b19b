#!/bin/sh
# A few seconds of the soak.
TEST_SOAK_CALLS=2000 TEST_LARGEST_ORDER=200 exec "${top_builddir:?}/testing/interpose/soak/soak"
