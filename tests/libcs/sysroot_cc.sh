#!/bin/sh
# A link to this named glibc-VERSION-gcc, in build/toolchains/, compiles programs that run on that glibc.
toolchains=$(dirname "$0")
name=$(basename "$0" -gcc)
root=$toolchains/$name/x86_64-conda-linux-gnu/sysroot
case " $* " in
*" -static "*) ;;
*) set -- "$@" "-Wl,--dynamic-linker=$root/lib64/ld-linux-x86-64.so.2,--disable-new-dtags,-rpath=$root/lib64" ;;
esac
exec "$toolchains/glibc-2.28/bin/x86_64-conda-linux-gnu-gcc" --sysroot="$root" "$@" -lrt -ldl
