#!/usr/bin/env bats
# A program's names are its own, and every call that reaches libc passes the runtime's hook.

load helpers
load runtime

GUEST=$PROGRAMS/guest

assert_names_are_own() {
    run_both "$@"
    assert_equal "$status $(wc -l <<<"$output")" "0 $((${#NAMES[@]} + 1))"
    assert_contains "$output" "${NAMES[-1]} $((1000 + ${#NAMES[@]} - 1))"$'\n1 7'
    assert_profile_is_exact
    assert_equal "$(calls_of in_thread) $(calls_of count_signal)" "1 1"
}

# check_names function|variable
check_names() {
    mkdir sources
    mapfile -t NAMES < <(inside sources "$ROOT/tests/tools/own_names.py" "$BUILD/lib/icc-wrap/x86_64" \
        "$(gcc -print-file-name=libc.so.6)" "$1")
    assert_contains " ${NAMES[*]} " " bsd_signal clone daemon dl_iterate_phdr "
    (cd sources && gcc -std=c11 -fno-builtin -fPIC -c ./*.c && mv use.o .. && ar rc ../own.a ./*.o)
    gcc -shared sources/*.o -o own.so
    gcc -shared sources/*.o use.o -o preloaded.so
    build_both gcc -O2 -c "$GUEST/iso.c"
    for link in -pie -no-pie -static "-static -fuse-ld=lld" "-static -fuse-ld=mold"; do
        echo "$link"
        # shellcheck disable=SC2086 # two words
        for own in "$PWD/sources/*.o" "$PWD/own.a" "$PWD/own.so"; do
            [[ $link != -static* || $own != *.so ]] || continue
            build_both gcc $link iso.o "$PWD/use.o" $own -o program
            assert_names_are_own ./program
        done
    done
    echo 'void use_names(void) {}' | gcc -shared -xc - -o empty.so
    build_both gcc iso.o "$PWD/empty.so" -o program
    assert_names_are_own "$(gcc -print-file-name=ld-linux-x86-64.so.2)" \
        --preload "$PWD/preloaded.so" ./program
    # A plain host, in which a counted library brings the runtime.
    build_both gcc -O2 -fPIC -shared "$GUEST/iso.c" "$PWD/own.so" -o main.so
    in_both gcc ./main.so "$PWD/use.o" "$PWD/own.so" -o program
    assert_names_are_own ./program
}

@test "each name that the runtime hooks or imports can be the program's own function" {
    check_names function
}

@test "each name that the runtime hooks or imports can be the program's own variable" {
    check_names variable
}

@test "the runtime's objects define and import only reserved names" {
    nm -g "$BUILD"/lib/icc-wrap/x86_64/first-*.o | awk 'NF > 1 { print $NF }' | sort -u >names
    grep -q __icc_enter names
    assert_equal "$(grep -v -e '^_' -e '^link_with_icc_wrap' names)" ''
}

@test "the manual has the reason for each hook and import" {
    nm "$BUILD"/lib/icc-wrap/x86_64/first-*.o |
        sed -nE 's/.* (icc\.real_|icc\.import_|__icc_hook_|__wrap_)(\w+).*/\2/p' | sort -u >names
    grep -qx pthread_create names
    while read -r name; do
        grep -qF "\`$name\`" "$ROOT/docs/runtime-footprint.md" || fail "not in the manual: $name"
    done <names
}

@test "a preloaded library still comes first, and its calls of libc are followed" {
    gcc -shared -fPIC "$GUEST/chained.c" -o chained.so
    build_both gcc -O2 "$GUEST/found.c" -o program
    measure_work
    run_both env LD_PRELOAD="$PWD/chained.so" ./program by_name
    assert_equal "$output" $'sigaction\npthread_create\npthread_create\n_exit'
    assert_work 200000
}

@test "threads are met however pthread_create was found" {
    echo 'int start_thread(long a, long b, long c, long d) { return pthread_create(a, b, c, d); }' \
        >starter.c
    in_both gcc -w -shared -fPIC "$PWD/starter.c" -o starter.so
    build_both gcc -O2 "$GUEST/found.c" -o program
    measure_work
    for way in in_libc by_old_version in_deep_plugin; do
        run_both ./program "$way"
        assert_work 200000
    done
    run_both ./program in_second_libc
    assert_inexact dlmopen
}

@test "a static program may wrap a hooked name itself" {
    echo 'int __real_sigaction(), puts();
          int __wrap_sigaction(int a, long b, long c) { puts("own"); return __real_sigaction(a, b, c); }
          int sigaction(), fflush();
          int main(void) { return sigaction(10, 0, 0); }' >wrap.c
    build_both gcc -w -static "$PWD/wrap.c" -Wl,--wrap=sigaction -o program
    run_both ./program
    assert_equal "$output" own
    assert_profile_is_exact
}

@test "a static program's threads and _exit are followed with every linker, and with LTO" {
    local linker flags
    for linker in bfd gold lld mold; do
        require "ld.$linker"
        for flags in -fno-lto -flto; do
            [[ $linker$flags != lld-flto ]] || continue # it cannot read gcc's objects
            echo "$linker $flags"
            build_both gcc -O2 -w -static -fuse-ld="$linker" "$flags" "$PROGRAMS/guest/found.c" \
                -o program
            run_wrapped ./program by_name
            assert_profile_is_exact
            assert_equal "$(calls_of work)" 200000
        done
    done
}
