#!/bin/sh
# Refuses folders that luge could not work from. LD_PRELOAD and the search paths are split at
# blanks and colons, linker options at commas, and libtool quotes nothing.
for folder; do
    case $folder in
    *[[:space:]:\;,\'\"\`\$\\\#\&\|\*\?\<\>\(\)\{\}\[\]]*)
        echo "luge cannot be installed in '$folder': choose a name without blanks, quotes" \
            "or any of : ; , \$ \\ # & | * ? < > ( ) { } [ ]" >&2
        exit 1
        ;;
    /*) ;;
    *)
        echo "luge cannot be installed in '$folder': give an absolute path" >&2
        exit 1
        ;;
    esac
done
