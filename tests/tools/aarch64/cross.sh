#!/bin/sh
# Under each of its links' names, the tool of that name for AArch64.
name=${0##*/}
case $name in
clang*) exec "/usr/bin/$name" --target=aarch64-linux-gnu "$@" ;;
*) exec "/usr/bin/aarch64-linux-gnu-$name" "$@" ;;
esac
