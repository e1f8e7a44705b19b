#!/bin/sh
# The command, once installed and then moved elsewhere.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"
unset PREFIX

exits 0 "${MAKE:-make}" -C "$top_builddir" install DESTDIR="$scratch/staged"
verdict 'make install'
mv "$scratch/staged" "$scratch/moved"
command=$(cd "$scratch/moved" && find . -type f -name luge)
ln -s "$scratch/moved/$command" "$scratch/link"

exits 0 "$scratch/link" run cat /proc/self/maps && prints '/moved/.*/libluge\.so'
verdict 'run preloads the moved library, even through a link'
exits 0 env LUGE_DEVICES=host "$scratch/link" info && prints '^Device 0: host'
verdict 'info finds the moved engine'
exits 0 "$scratch/link" bench -n 40 -r getrf -c luge --no-memory && prints '^d getrf +40 luge '
verdict 'bench finds the moved benchmark'
exits 0 ldd "$scratch/moved/$command" && prints libluge && ! prints 'libcu|blas'
verdict 'the command needs no CUDA library and no BLAS'

settings_page=$(find "$scratch/moved" -name luge-settings.7)
exits 0 "$luge" info && grep -Eo '^ *LUGE_[A-Z_]+' "$out" | tr -d ' ' >"$scratch/settings" &&
    [ "$(sed -n '/^\.TP$/{n;p}' "$settings_page" | grep -cFf "$scratch/settings")" = \
        "$(grep -c . "$scratch/settings")" ] && [ -s "$scratch/settings" ]
verdict 'the man page has an entry for each setting'

mv "$scratch/moved" "$scratch/with space"
luge="$scratch/with space/$command"
exits 125 "$luge" run true && complains "LD_PRELOAD cannot hold a path with ' '"
verdict 'run explains a path that LD_PRELOAD cannot hold'

find "$scratch/with space" \( -name libluge-engine.so -o -name luge-bench \) -exec rm {} +
exits 0 "$luge" info && prints '^Devices: none \(.*libluge-engine\.so'
verdict 'info explains an engine that does not load'
exits 1 "$luge" bench && complains 'luge-bench: No such file'
verdict 'bench names the program that it misses'
finish
