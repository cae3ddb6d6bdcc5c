#!/usr/bin/env bats
# The Debian package, which build.mk names in $DEB. It is unpacked, not installed.

load ../helpers

USR=$BATS_FILE_TMPDIR/usr

setup_file() {
    dpkg-deb --extract "$DEB" "$BATS_FILE_TMPDIR"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$ROOT/samples/sort.c" .
    PATH=$USR/bin:/usr/bin:/bin
}

@test "lintian has no error or warning, and needs every override" {
    run -0 lintian --fail-on error,warning --display-info "$DEB"
    refute_contains "$output" unused-override
}

@test "the package counts the README's example, and uses no file of the checkout" {
    strace -f -qq -e trace=%file -o files icc-wrap gcc -O2 sort.c -o sort
    assert_contains "$(<files)" "$USR/lib/icc-wrap/"
    refute_contains "$(<files)" "$ROOT/"
    refute_contains "$(<files)" "$BUILD/"
    run -0 ./sort 2000
    assert_contains "$output" "$(grep -m 1 '^icc: .* instructions in' "$ROOT/README.md")"
    run -0 icc-report run -- ./sort 8
    assert_contains "$output" "$(grep -m 1 'instructions in code built' "$ROOT/README.md")"
}

@test "the stripped linker plugin still works" {
    assert_contains "$(icc-gcc -O2 -flto sort.c -o sort 2>&1 && ./sort 8 2>&1)" heap_sort
    refute_contains "$(./sort 8 2>&1)" inexact
}

@test "the runtimes are those that were built, byte for byte" {
    diff -r --no-dereference --exclude lto-proxy.so "$BUILD/lib/icc-wrap" "$USR/lib/icc-wrap"
}

@test "the package counts for AArch64, and depends on every library that this loads" {
    require aarch64-linux-gnu-gcc
    LD_DEBUG=files LD_DEBUG_OUTPUT=loaded icc-wrap aarch64-linux-gnu-gcc -O2 -static sort.c -o sort
    run -0 qemu-aarch64 ./sort 8
    assert_matches "$output" 'icc: [1-9][0-9,]* instructions'

    local library package depends
    depends=" $(dpkg-deb --field "$DEB" Depends | tr , ' ') "
    sed -nE "s,.*file=(\S+) .*(needed|loaded) by ($USR|icc-)\S* .*,\1,p" loaded.* | sort -u >libraries
    assert_contains "$(<libraries)" libopcodes
    while read -r library; do
        package=$(dpkg-query --search "*/$(gcc -print-multiarch)/$library" | sed -n '$s/:.*//p')
        assert_contains "$depends" " $package "
    done <libraries
}

@test "each command has a man page, each tool its completion, and pkg-config finds the header" {
    local command
    for command in "$USR"/bin/*; do
        assert_contains "$(man -M "$USR/share/man" "${command##*/}")" SYNOPSIS
        [[ -L $command || -f $USR/share/bash-completion/completions/${command##*/} ]]
    done
    [[ -f $(PKG_CONFIG_PATH=$USR/share/pkgconfig pkg-config --variable includedir icc-wrap)/icc.h ]]
}
