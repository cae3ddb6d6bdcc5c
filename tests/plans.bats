#!/usr/bin/env bats
# The packed description of the code: in objects, in profiles, and shared in a folder.

load helpers
load live

# A program whose plans are large enough to share. Each argument makes it call one more function.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    local i
    for ((i = 0; i < 700; i++)); do
        echo "int f$i(int x) { return x > $i ? x * $((i * 7919)) : x & 1 ? x / $((i + 3)) : -x; }"
    done >large.c
    echo 'int main(int n) { return (n > 1 && f7(n) == 1) + (n > 2 && f699(n) == 1); }' >>large.c
    icc-wrap gcc -w -ffunction-sections large.c -o large
}

# runs_into PROFILE: three runs, which call 0, 1 and 2 functions.
runs_into() {
    local large=$BATS_FILE_TMPDIR/large
    ICC_PROFILE=$1 "$large" && ICC_PROFILE=$1 "$large" a && ICC_PROFILE=$1 "$large" a b
}

calls_in() {
    query '[.exact, ([.functions[] | [.name, .calls]] | sort)]' "$@"
}

ALL_CALLS='[true,[["f699",1],["f7",2],["main",3]]]'

@test "packed tables give back what they were given" {
    gcc -I"$ROOT" -D_GNU_SOURCE -fsanitize=undefined -fno-sanitize-recover \
        "$PROGRAMS/report/random_rows.c" "$ROOT"/{format/rows,asmrewrite/emit/row_writer}.c \
        "$ROOT"/support/{text,memory}.c -lbsd
    ./a.out
}

@test "a folder describes a program once, and each of its profiles can be read there" {
    mkdir runs && runs_into runs/
    assert_equal "$(find runs -name '*.iccprof' -size +8 | wc -l)" 1
    assert_equal "$(calls_in runs)" "$ALL_CALLS"
    local file
    for file in runs/*.iccprof; do
        ln -sf "$file" link
        assert_equal "$(query '.exact' "$file")$(query '.exact' link)" truetrue
    done
}

@test "a folder is whole without its hidden files, or without its first profile" {
    mkdir runs copy && runs_into runs/
    cp runs/*.iccprof copy
    assert_equal "$(calls_in copy)" "$ALL_CALLS"
    find runs -name '*.iccprof' -size +8 -delete
    assert_equal "$(calls_in runs)" '[true,[["f699",1],["f7",2],["main",2]]]'
    rm runs/*.iccprof copy/* && runs_into runs/
    cp runs/*.iccprof copy
    assert_equal "$(calls_in copy)" "$ALL_CALLS"
}

@test "a profile taken out of its folder says what it lacks, and a merged or named one lacks nothing" {
    mkdir runs away && runs_into runs/
    find runs -name '*.iccprof' -size -8 -exec cp {} away/p \;
    run -2 icc-report away/p
    assert_contains "$output" "described elsewhere in the folder that it was written to"
    icc-report merge -o away/merged runs
    runs_into runs/named
    mv runs/named away && rm -r runs
    assert_equal "$(calls_in away/merged)" "$ALL_CALLS"
    assert_equal "$(calls_in away/named)" '[true,[["f699",1],["f7",1],["main",1]]]'
}

@test "processes that end at once leave a whole folder" {
    mkdir runs
    local i
    for ((i = 0; i < 20; i++)); do
        ICC_PROFILE=runs/ "$BATS_FILE_TMPDIR/large" &
    done
    wait
    assert_equal "$(calls_in runs)" '[true,[["main",20]]]'
}

@test "a flipped bit anywhere in the description is noticed" {
    icc-wrap gcc -O2 -g "$ROOT/samples/sort.c" && ICC_PROFILE=whole ./a.out 8
    icc-report merge -o merged whole
    local file start at
    for file in whole merged; do
        start=$(LC_ALL=C grep -abo -e IPLN -e 7zXZ "$file" | head -1 | cut -d: -f1)
        for ((at = start; at < start + 1200; at += 53)); do
            cp "$file" p
            set_word p "$at" $(($(word_at p "$at") ^ 1 << at % 8))
            run -2 icc-report p
            assert_contains "$output" "the description of its code fails its checksum"
        done
    done
}

@test "plans take less room than twice the code that they describe" {
    local source=$PROGRAMS/../bench/programs/stb.c text plans
    [[ -e /usr/include/stb/stb_image.h ]] || skip "libstb-dev is not installed"
    build_both gcc -O2 -c "$source"
    text=$(size -A "$PLAIN/stb.o" | awk '/^\.text/ { sum += $2 } END { print sum }')
    plans=$(size -A "$WRAPPED/stb.o" | awk '/^\.icc\.plans/ { sum += $2 } END { print sum }')
    ((plans > 0 && plans < 2 * text)) || fail "$plans bytes of plans for $text of code"
}

@test "an object's sections of plans and counters have one name each" {
    local compiler
    for compiler in gcc clang; do
        icc-wrap "$compiler" -w -ffunction-sections -c "$ROOT/samples/sort.c"
        assert_equal "$(readelf -SW sort.o | grep -o '[^ ]*\.icc[^ ]*' | sort -u | xargs)" \
            ".arcs.icc .icc.plans .rela.icc.plans"
    done
}

@test "thousands of region names are kept apart" {
    icc-wrap gcc -O2 -x c - <<'END'
#include <icc.h>
#include <stdio.h>
int main(void) {
    for (int i = 0; i < 10000; i++) {
        char name[16];
        sprintf(name, "r%d", i % 5000);
        icc_region_begin(name);
        icc_region_end(name);
    }
}
END
    ICC_PROFILE=p ./a.out
    assert_equal "$(query '[.regions | length, (map(.entries) | unique)]' regions p)" '[5000,[2]]'
}

@test "a plan of another version leaves a profile that can be read, and is inexact" {
    echo 'int f(void); int main(void) { return f(); }' >main.c
    echo 'int f(void) { return 0; }' >f.c
    icc-wrap gcc -O2 -c main.c f.c
    set_word f.o $(($(grep -abo IPLN f.o | cut -d: -f1) + 4)) 1
    icc-wrap gcc main.o f.o && ICC_PROFILE=p ./a.out
    assert_equal "$(calls_in p)" '[false,[["main",1]]]'
    assert_contains "$(reasons p)" "another version of icc-wrap"
}
