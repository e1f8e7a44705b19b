#!/bin/sh
# luge info PROGRAM, and the cause that luge run gives when it has seen no call.
# shellcheck source=testing/tools/common.sh
. "${top_srcdir:?}/testing/tools/common.sh"
cd "$scratch" || exit 1

build() {
    output=$1
    shift
    cc -o "$output" "$top_srcdir/testing/tools/answers/sample.c" -Wl,--no-as-needed "$@"
}

# says ANSWER FILE PATTERN...
says() {
    exits 0 "$luge" info "$2" && prints "^Can be intercepted: $1\$" || return 1
    shift 2
    for pattern; do
        prints "$pattern" || return 1
    done
}

script() {
    printf '%b\n' "$2" >"$1" && chmod +x "$1"
}

# patched FILE OFFSET BYTES: a changed copy of a good program.
patched() {
    cp direct "$1" && printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

mkdir lib bin
build lib/libreal.so -shared -fPIC -DDEFINES && ln -s libreal.so lib/libalias.so
# shellcheck disable=SC2016 # for the loader
lapack='-Llib -lalias -Wl,-rpath,$ORIGIN/lib'
# shellcheck disable=SC2086 # a list
build direct -DCALLS $lapack && build idle $lapack &&
    build module.cpython-311.so -shared -fPIC -DCALLS $lapack
build indirect "$scratch/module.cpython-311.so" -Wl,-rpath-link,lib
build plain
build embedded -DDEFINES -DCALLS

says yes ./direct '^LAPACK: /.*/lib/libreal\.so$' '^Imported by ./direct:$' '^  dgetrf_$'
verdict 'a program that imports a routine, and the real file of its LAPACK'
says yes ./indirect '^Imported by /.*/module\.cpython-311\.so:$' 'libreal'
verdict 'a program whose library does'
says yes module.cpython-311.so '^  dgetrf_$' 'libreal'
verdict 'an extension module in the current directory'
ln -s ../direct bin/solver
PATH=$scratch/absent::$scratch/bin:$PATH
says yes solver 'bin/solver imports' 'libreal'
verdict 'a link on PATH, whose libraries lie beside the real file'
build relinked -DCALLS "$top_builddir/.libs/libluge.so" -Wl,-rpath,"$top_builddir/.libs" \
    -Wl,--unresolved-symbols=ignore-in-shared-libs
says yes ./relinked 'is linked to luge' '^LAPACK: none found' 'no-as-needed'
verdict 'a relinked program that has lost its LAPACK'
luge_so="$top_builddir/.libs/libluge.so -Wl,-rpath,$top_builddir/.libs,--unresolved-symbols=ignore-in-shared-libs"
# shellcheck disable=SC2086 # lists
build early -DCALLS $luge_so $lapack && build late -DCALLS $lapack $luge_so &&
    says yes ./early 'is linked to luge\.$' && says no ./late 'linked to luge after its LAPACK'
verdict 'luge must be linked before the LAPACK'
build cython.so -shared -fPIC -DCYTHON && says yes ./cython.so 'from SciPy'
verdict "an extension that takes SciPy's LAPACK"
says maybe env 'what it loads or starts' && says maybe nice && cp plain Rscript && says yes ./Rscript
verdict 'programs that start others'
says maybe ./idle 'imports none of the routines' 'libreal'
verdict 'a LAPACK that is linked and not used'
says no ./plain 'uses no LAPACK at all'
verdict 'no LAPACK'
says no ./embedded 'has a LAPACK linked in statically' '^LAPACK: linked statically into'
verdict 'a static LAPACK'
strip -o stripped embedded && says no ./stripped 'seems to have a LAPACK linked in statically'
verdict 'a static LAPACK, stripped'
build hidden.so -shared -fPIC -DDEFINES -DCALLS -fvisibility=hidden && build hider "$PWD/hidden.so" &&
    says no ./hider 'statically into /.*/hidden\.so$'
verdict 'a static LAPACK in a library'
build static -static && says no ./static 'is linked statically'
verdict 'a static program'
patched foreign 18 '\02' && says no ./foreign 'another processor'
verdict 'a foreign program'
patched headless 60 '\0\0' && says maybe ./headless 'no section headers'
verdict 'a program without section headers'
cp direct bin/moved && says yes moved 'needs libalias\.so, which is missing'
verdict 'a missing library'
build audited -Wl,--audit,"$scratch/lib/libreal.so" && says maybe ./audited 'its audit library'
verdict 'a program whose libraries cannot be listed without running code'
script wrapped '#!/usr/bin/env -S A=b solver -x' &&
    says yes ./wrapped 'wrapped is a script, and its interpreter /.*/solver imports'
verdict 'a script, through env'
script job '#! /bin/sh\ntrue' && says maybe ./job 'what it loads or starts may have one'
verdict 'a shell script'
cp direct setuid
if chown 12345 setuid 2>/dev/null && chmod u+s setuid && ! findmnt -T . | grep -q nosuid; then
    says no ./setuid 'LD_PRELOAD is ignored'
    verdict 'a setuid program'
else
    skip "a setuid program" "it takes root to make one"
fi
[ ! -e has-run ]
verdict 'none of them has run'

head -c 3000 direct >truncated
patched damaged 54 '\01'
build object.o -c
: >empty
echo 'print(1)' >fit.py
mkfifo pipe
script windows '#!/bin/sh\r'
script circular '#!./circular'
while read -r file complaint; do
    exits 1 "$luge" info "$file" && complains "$complaint" && [ ! -s "$out" ]
    verdict "info refuses $file"
done <<'END'
truncated truncated: its headers
damaged damaged: its ELF headers
object.o an object file
empty an empty file
fit.py not a program
pipe not a regular file
lib a directory
absent absent: No such file
windows its interpreter "/bin/sh\x0d": No such file
circular lead to no program
END

odd=$(printf './a\033[2J\n%%s')
cp direct "$odd" && says yes "$odd" && grep -Fq '"./a\x1b[2J\n%s" imports' "$out" &&
    exits 0 "$luge" run "$odd" && complains '"./a\x1b[2J\n%s" imports' &&
    exits 127 "$luge" run "$odd-" && complains '"./a\x1b[2J\n%s-": No such'
verdict 'names are escaped'

while read -r file cause; do
    exits 0 "$luge" run "./$file" && complains 'no call was intercepted' && complains "$cause"
    verdict "run gives the cause for $file"
done <<'END'
direct This run did not call them
embedded has a LAPACK linked in statically
static is linked statically
plain uses no LAPACK at all
job Nothing that it loaded or started
END
exits 0 "$luge" run env A=b/c nice -n 1 timeout 60 ./embedded true &&
    complains './embedded has a LAPACK linked in statically'
verdict 'and for the program behind env, nice and timeout'
finish
