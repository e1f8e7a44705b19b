#!/bin/sh
# luge itself, luge run and luge info, in the build tree.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"

exits 0 "$luge" --version && prints '^luge [0-9]+\.[0-9]+\.[0-9]+$'
verdict '--version'
exits 0 "$luge" --help && prints '^  run ' && prints '^  info ' && prints '^  bench '
verdict '--help lists the commands'
for command in run info check bench; do
    exits 0 "$luge" "$command" --help && prints "^Usage: luge $command"
    verdict "$command --help"
done
exits 2 "$luge" && complains 'expected a command'
verdict 'no command'
exits 2 "$luge" walk && complains "unknown command 'walk'"
verdict 'an unknown command'
exits 2 "$luge" info sh now && complains "luge info: unexpected argument 'now'"
verdict 'a stray argument'
! "$luge" --version >/dev/full 2>"$err" && complains 'cannot write'
verdict 'lost output is an error'

exits 0 "$luge" run -- cat /proc/self/maps && prints '/libluge\.so' &&
    ! prints 'libcublas|libcusolver|libluge-engine'
verdict 'run loads libluge.so, and nothing heavy'
exits 0 env LD_PRELOAD=libm.so.6 "$luge" run printenv LD_PRELOAD &&
    prints '^/.*/libluge\.so[.0-9]*:/.*/libluge-blas\.so\.0:/.*/libluge-scalapack\.so\.0:/.*/libluge-timer\.so\.0:libm\.so\.6$'
verdict 'run puts luge before what was preloaded already'
cp "$top_builddir/.libs/libluge.so" "$scratch/libluge.so.0"
exits 0 env LD_PRELOAD="$scratch/libluge.so.0" "$luge" run printenv LD_PRELOAD &&
    [ "$(cut -d: -f1 "$out")" = "$(realpath "$top_builddir/.libs/libluge.so")" ] &&
    exits 0 env LD_PRELOAD="$scratch/libluge.so.0" LUGE_DEVICES=host "$luge" info &&
    prints '^Device 0: host'
verdict "the command uses its own library, whichever is preloaded"

defaults=$scratch/defaults.conf
printf '\357\273\277# Ours\r\nexport LUGE_BLOCK="64" # wide\r\n\r\n min_size = 500\r\nLUGE_THREADS=3' >"$defaults"
exits 0 env LUGE_DEFAULTS="$defaults" LUGE_THREADS=2 "$luge" info && prints 'LUGE_BLOCK  *64 ' &&
    prints 'LUGE_MIN_SIZE  *500 ' && prints 'LUGE_THREADS  *2 ' && [ ! -s "$err" ]
verdict "the site's defaults hold, unless a variable is set"
printf 'LUGE_BLOCK=wide\nLUGE_THRAEDS=2\nLUGE_PANEL cpu\nLUGE_LOG="x\nCOLOUR=1\nLUGE_PEER=off\n' >"$defaults"
exits 0 env LUGE_DEFAULTS="$defaults" "$luge" info && prints 'LUGE_PEER  *off ' &&
    complains 'conf, line 1: LUGE_BLOCK="wide": expected auto' &&
    complains 'line 2: LUGE_THRAEDS is no setting; did you mean LUGE_THREADS?' &&
    complains 'line 3: expected NAME=VALUE' && complains 'line 4: a quote' && complains 'line 5: COLOUR is no'
verdict "each wrong line of them is named, and the others hold"
printf 'L\0U\0' >"$defaults"
exits 0 env LUGE_DEFAULTS="$defaults" "$luge" info && complains 'not UTF-8' &&
    exits 0 env LUGE_DEFAULTS="$defaults.absent" "$luge" info && complains 'cannot be opened'
verdict "so is a file that is no text, or is missing"
exits 0 env LUGE_DEVICE=0 luge_block=8 LUGE_NUM_THREADS=2 LUGE_ROOT=/ LUGE_LIB=/ LUGE_EVERY_RANK=1 "$luge" info &&
    complains 'LUGE_DEVICE is no setting; did you mean LUGE_DEVICES?' && complains 'mean LUGE_BLOCK' &&
    complains 'mean LUGE_THREADS' && [ "$(wc -l <"$err")" = 3 ]
verdict "a misspelt variable is named with the nearest, and a site's own are left alone"

# sanitized NAME SOURCE COMMAND...: runs a program built with AddressSanitizer under COMMAND.
sanitized() {
    if readelf -d "$top_builddir/.libs/libluge.so" | grep -q 'lib[a-z]*san\.so' ||
        ! echo "$2 int main(void) { return 0; }" | cc -fsanitize=address -o "$scratch/asan" -xc - ||
        ! "$scratch/asan"; then
        skip "$1" "luge is sanitized, or no program can be"
    else
        verdict_on=$1
        shift 2
        exits 0 env -u ASAN_OPTIONS "$@" "$scratch/asan"
        verdict "$verdict_on"
    fi
}
sanitized 'a program built with AddressSanitizer starts with luge preloaded' '' \
    LD_PRELOAD="$top_builddir/.libs/libluge.so"
sanitized 'and under luge run, even with default options of its own' \
    'const char *__asan_default_options(void) { return ""; }' "$luge" run
exits 0 "$luge" run printf '<%s>' 'a b' '' --help && prints '^<a b><><--help>$'
verdict "run leaves the program's arguments alone"
exits 0 env LUGE_MIN_SIZE=9 "$luge" run --min-size=500 --devices host,host -- env &&
    prints '^LUGE_MIN_SIZE=500$' && prints '^LUGE_DEVICES=host,host$'
verdict "run's options set the variables"
exits 7 "$luge" run sh -c 'exit 7'
verdict "run has the program's exit status"
exits 125 "$luge" run --block=wide -- true && complains 'luge run: --block=wide: expected auto'
verdict 'run refuses a bad value'
exits 125 "$luge" run --colour -- true && complains --colour
verdict 'run refuses an unknown option'
exits 125 "$luge" run -- && complains 'expected a program'
verdict 'run needs a program'
exits 126 "$luge" run "$scratch" && complains 'Permission denied'
verdict 'run on something that is no program'
exits 127 "$luge" run "$scratch/absent" && complains 'No such file'
verdict 'run on a missing program'

exits 0 "$luge" info && prints '^Devices: none \(.+\)$' && prints '^CPU threads: [1-9]'
verdict 'info says why there is no GPU'
awk '$1 == "getrf" { found = $3 > $7 && $7 > 100 } END { exit !found }' "$out"
verdict 'info: the cold threshold is above the warm one'
exits 0 env LUGE_DEVICES=none "$luge" info && prints 'LUGE_DEVICES is none' &&
    prints '^  getrf( +never){8}$'
verdict 'info with the devices turned off'
exits 0 env LUGE_DEVICES=host,host LUGE_THREADS=1 LUGE_MIN_SIZE=77 LUGE_MEMORY=64M "$luge" info &&
    prints '^Device 1: host' && prints '^CPU threads: 1$' && prints '^  LUGE_MEMORY +64M ' &&
    prints '^  getri( +77){8}$'
verdict 'info follows the settings'
printf 'format = 1\nthreads = 1\nd.offload_factor = 777\nend\n' >"$scratch/tuned"
tuned_info() {
    exits 0 env LUGE_DEVICES=host LUGE_THREADS="$1" LUGE_TUNING="$scratch/tuned" "$luge" info
}
tuned_info 1 && prints '^Tuning: .*/tuned$' && prints '^  getrf .* 777 ' &&
    tuned_info 2 && prints "^Tuning: .*/tuned \(only the card's part\)$" && ! prints ' 777 '
verdict 'info names the tuning file, and shows its thresholds'
exits 0 env LUGE_BLOCK=wide "$luge" info && prints '^  LUGE_BLOCK +auto ' &&
    [ "$(grep -c LUGE_BLOCK "$err")" -eq 1 ]
verdict 'info complains once of a bad value, and shows the default'
finish
