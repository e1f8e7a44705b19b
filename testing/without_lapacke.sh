#!/bin/sh
# Stands in for the black-box tests, so that their absence shows.
echo '1..0 # SKIP the contract and accuracy tests need LAPACKE: install it and configure again'
