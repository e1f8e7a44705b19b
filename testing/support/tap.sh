# shellcheck shell=sh
# Test Anything Protocol output for scripts, and a scratch folder that goes when they end.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tests=0
failed_tests=0

# report STATUS NAME: one test, which has passed if the status is 0. Returns that too.
report() {
    tests=$((tests + 1))
    [ "$1" = 0 ] || { failed_tests=$((failed_tests + 1)) && printf 'not '; }
    printf 'ok %s - %s\n' "$tests" "$2"
    [ "$1" = 0 ]
}

skip() { # skip NAME WHY
    report 0 "$1 # SKIP $2"
}

# Prints the plan, and returns the script's status. To have reported nothing is a failure.
finish() {
    [ "$tests" -gt 0 ] || report 1 "no test ran"
    echo "1..$tests"
    [ "$failed_tests" = 0 ]
}

finish_early() {
    finish
    exit
}

# For scripts that give every setting themselves.
forget_settings() {
    for variable in $(env | sed -n 's/^\(LUGE_[A-Z_]*\)=.*/\1/p'); do unset "$variable"; done
    export LUGE_TUNING=none LUGE_DEFAULTS=none
    # A sanitized libluge.so gets preloaded into programs that are not sanitized, and beside its copies.
    export ASAN_OPTIONS="${ASAN_OPTIONS-}:verify_asan_link_order=0:detect_odr_violation=0"
}
