#!/usr/bin/env bats
# The recipes, the man pages and the completion.

load helpers

# recipe STATUS HEADING: runs the commands under that heading, in a copy of the samples.
recipe() {
    cp "$ROOT"/samples/*.c .
    awk -v heading="## $2" '/^## / { inside = $0 == heading }
        /^```/ { code = !code; next } inside && code' "$ROOT/docs/recipes.md" >recipe.sh
    [[ -s recipe.sh ]]
    run "-$1" bash -e recipe.sh
}

# The divisions that primes.c makes below 1,000.
trial_divisions() {
    awk 'BEGIN { for (n = 2; n < 1000; n++) for (d = 2; d * d <= n; d++) { made++; if (n % d == 0) break }
                 printf "%d,%03d", made / 1000, made % 1000 }'
}

@test "recipe: a total for homework" {
    recipe 0 "A total for homework"
    local first=$output
    assert_matches "$output" 'icc: 1,[0-9]{3},[0-9]{3} instructions in'
    recipe 0 "A total for homework"
    assert_equal "$output" "$first"
}

@test "recipe: counts per function" {
    recipe 0 "Counts per function"
    assert_matches "$output" '% +1 +[0-9,.]+  insertion_sort.*% +1 +[0-9,.]+  heap_sort'
}

@test "recipe: adds, multiplies and divides" {
    recipe 0 "Adds, multiplies and divides"
    assert_matches "$(grep 'integer divide' <<<"$output")" "^ *$(trial_divisions) "
    assert_contains "$output" 'integer multiply'
    assert_contains "$output" 'integer add'
}

@test "recipe: hits of added instructions" {
    recipe 0 "Hits of instructions that you added by hand"
    assert_equal "$(grep -c '# added' edited.s)" 1
    assert_matches "$(grep 'nop' <<<"$output")" "(^| )$(trial_divisions) .*# added"
}

@test "recipe: a CI gate" {
    recipe 1 "A CI gate"
    assert_matches "$output" '\|[^|]*insertion.?_sort'
    run -0 icc-report diff --fail-above 1% base.iccprof base.iccprof
}

views() {
    icc-report --help | sed -n '/^Views/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

@test "each man page is well formed, and has every option and view of its --help" {
    local tool page word view
    for tool in icc-wrap icc-report icc-step icc-asm; do
        page=$(MANWIDTH=999 LC_ALL=C man --warnings -l "$ROOT/share/man/man1/$tool.1" 2>warnings)
        assert_equal "$(<warnings)" ""
        {
            "$tool" --help
            [[ $tool != icc-report ]] || for view in $(views); do icc-report "$view" --help; done
        } | grep '^  *-' | grep -o -e '--[a-z][a-z-]*' | sort -u >options
        [[ -s options ]]
        while read -r word; do
            assert_contains "$page" "$word"
        done <options
    done
    for view in $(views); do
        grep -q "^\.B[IR]\? $view\b" "$ROOT/share/man/man1/icc-report.1" || fail "no entry: $view"
    done
}

# completions WORD...: what is offered for the last one.
completions() {
    # shellcheck source=/dev/null
    source "$ROOT/share/bash-completion/completions/$1"
    local function
    function=$(complete -p "$1" | sed 's/.*-F \([^ ]*\).*/\1/')
    # shellcheck disable=SC2034 # the function reads them
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    "$function" "$1" || true
    echo "${COMPREPLY[*]}"
}

@test "bash completes views, each view's options, and compilers" {
    assert_equal "$(completions icc-report f)" "functions files flops"
    assert_equal "$(completions icc-report diff --fa)" --fail-above
    assert_equal "$(completions icc-report mix --fa)" ""
    assert_equal "$(completions icc-wrap --icc-ev)" --icc-every-block
    assert_equal "$(completions icc-wrap --icc-ch)" --icc-check
    assert_contains " $(completions icc-wrap --icc-verbose gc) " " gcc "
    assert_equal "$(completions icc-step --on)" --only
}
