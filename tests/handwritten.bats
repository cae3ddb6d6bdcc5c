#!/usr/bin/env bats
# Hand-written assembly: whatever the assembler accepts.

load helpers

SOURCES=$BATS_TEST_DIRNAME/programs/handwritten

# Sets $total and $status.
count_of() {
    inside "$WRAPPED" icc-wrap "$@" -o program && run_wrapped ./program &&
        total=$(icc-report --json "$PROFILES" | jq 'if .exact then .total else "inexact" end')
}

@test "macros, repeats, conditionals and includes" {
    for compiler in gcc clang; do
        assert_exact "$compiler" -I "$SOURCES/include" "$SOURCES/macros.s"
        assert_equal "$(calls_of mix)" 6
    done
}

@test "macros and Intel syntax in inline assembly" {
    for compiler in gcc clang; do
        assert_exact "$compiler" -O2 -g "$SOURCES/inline.c"
    done
}

@test "Intel syntax" {
    assert_exact gcc "$SOURCES/intel.s"
    assert_equal "$status" 34
}

@test "data in code, code as data, section switches and jumps by distance" {
    for compiler in gcc clang; do
        assert_exact "$compiler" "$SOURCES/layout.s"
        assert_exact --icc-every-block "$compiler" -x assembler-with-cpp "$SOURCES/layout.s"
    done
}

@test "a file counts the same however it was saved" {
    local edits=(
        's/$/\r/'
        's/\t/  /g'
        's/^\t[a-z]*\t/\U&/; s/%[a-z]*,/\U&/; s/\.text$/.TEXT/'
        's/$/ # café; jmp nowhere "/'
        's|$| /* ret; “quoted” */|'
        's|^main:|/* one\n ret: two */ &|'
        's|^even:|// a comment\n&|'
        's/again/ágain/; s/even/"not odd"/'
        's/$/\n\n \f/'
    )
    for compiler in gcc clang; do
        assert_exact "$compiler" "$SOURCES/clean.s"
        local expected=$(($(instructions_of main) * 1000 + status))
        for edit in "${edits[@]}" "no last newline" "one line"; do
            case $edit in
            "no last newline") head -c -1 "$SOURCES/clean.s" ;;
            "one line") paste -s -d ';' "$SOURCES/clean.s" ;;
            *) sed "$edit" "$SOURCES/clean.s" ;;
            esac >saved.s
            echo "$compiler: $edit"
            # Each assembler has forms of its own.
            "$compiler" -c saved.s 2>/dev/null || [[ $compiler == gcc ]] || continue
            count_of "$compiler" "$PWD/saved.s"
            assert_equal "$((total * 1000 + status))" "$expected"
        done
    done
}

@test "a compiler's output, edited by hand, is counted with its additions" {
    for compiler in g++ clang++; do
        "$compiler" -O2 -g -S "$PROGRAMS/handwritten/throwing.cpp" -o edited.s
        sed -i 's/^\tcallq\?\t_ZL4picki$/\tcld # added\n&/' edited.s
        assert_exact "$compiler" "$PWD/edited.s"
        local main added
        main=$(nm "$PLAIN/program" | awk '$3 == "main" { print $1 }')
        added=$(objdump --disassemble=main "$PLAIN/program" | awk '$NF == "cld" { print $1 }' | tr -d :)
        icc-report instructions --json "$PROFILES" >hits.json
        assert_equal "$(jq --argjson at "$((0x$added - 0x$main))" \
            '.instructions[] | select(.function == "main" and .offset == $at) | .count' hits.json)" 6
    done
}

@test "debugging information keeps the file's own lines" {
    for compiler in gcc clang; do
        build_both "$compiler" -g -c "$SOURCES/clean.s"
        for build in "$PLAIN" "$WRAPPED"; do
            readelf --debug-dump=decodedline "$build/clean.o" |
                awk '$2 ~ /^[0-9]+$/ { print $1, $2 }' | uniq >"$build.lines"
        done
        grep -q 'clean.s 10$' "$PLAIN.lines"
        diff "$PLAIN.lines" "$WRAPPED.lines"
    done
}

@test "an error inside a macro is the assembler's" {
    printf '.macro m\n.error "no good"\n.endm\nnop\nm\n' >bad.s
    run -1 gcc -c bad.s
    local expected=$output
    run -1 icc-wrap gcc -c bad.s
    assert_equal "$output" "$expected"
    printf '.macro m\nm\n.endm\nm\n' >endless.s
    run -1 icc-wrap gcc -c endless.s
    assert_contains "$output" 'nested too deeply'
}

@test "past the limits on expansion, the file builds plain and says why" {
    for n in {0..128}; do
        echo ".include \"$((n + 1)).s\"" >"$n.s"
    done
    echo nop >129.s
    run -0 icc-asm 0.s -o out.s
    assert_contains "$output" 'not counted: its macros and includes nest more than 128 deep'
    printf '.rept 300\n.rept 1000\n.set n%0999d, 1\n.endr\n.endr\n' 0 >long.s
    run -0 icc-asm long.s -o out.s
    assert_contains "$output" 'long.s: this file is not counted: its macros expand to more than 256 MiB'
}

@test "an input past the size limit is refused" {
    truncate -s 1025M huge.s
    run -1 icc-asm huge.s
    assert_equal "$output" 'icc-asm: huge.s is over the limit of 1 GiB: File too large'
}

@test "text that the assembler rejects is rejected in its words, though its statements are sound" {
    printf '#NO_APP\nnop /* not preprocessed */\n' >raw.s
    printf 'nop\n/* never closed' >open.s
    printf '/ a comment to GNU as alone\nnop\n' >slash.s
    for command in 'gcc raw.s' 'clang open.s' 'clang slash.s' 'gcc -Wa,--fatal-warnings open.s'; do
        # shellcheck disable=SC2086 # it is words
        run -1 $command -c -o out.o
        local expected=$output
        # shellcheck disable=SC2086
        run -1 icc-wrap $command -c -o out.o
        assert_equal "$output" "$expected"
        [[ ! -e out.o ]]
    done
}
