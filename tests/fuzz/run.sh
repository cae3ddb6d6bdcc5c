#!/bin/bash
# Usage: [BUILD=FOLDER] tests/fuzz/run.sh profile|assembly FOLDER [LIBFUZZER_OPTION...]
# Seeds FOLDER/corpus and fuzzes from it. An input that fails is saved in FOLDER.
set -euo pipefail
shopt -s globstar nullglob

root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "${BUILD:-build}")
programs=$root/tests/programs
target=$1 folder=$2 max_len=8192
mkdir -p "$folder/corpus"
cd "$folder"

seed_profile() {
    gcc -I"$root" "$programs/report/make_profile.c" -o make_profile
    ./make_profile >corpus/exact
    ./make_profile inexact.record.kind=7 'unit.functions[2].uncounted=100' >corpus/inexact
    "$build/bin/icc-wrap" gcc -O2 "$root/samples/sort.c" -o sort
    ICC_SUMMARY=none ICC_PROFILE=corpus/sort ./sort 8 >/dev/null
    "$build/bin/icc-wrap" --icc-callgraph gcc -O2 "$root/samples/sort.c" -o sort
    ICC_SUMMARY=none ICC_PROFILE=corpus/calls ./sort 8 >/dev/null
    objcopy --dump-section .icc.plans=corpus/plans sort
    "$build/bin/icc-wrap" gcc -O2 -I"$root" "$programs/live/killed.c" -o killed
    (ICC_SUMMARY=none ICC_PROFILE=live ./killed || true) 2>/dev/null
    "$build/bin/icc-report" merge -o corpus/lacking live
    mv live corpus/
    max_len=32768 # a live file has several areas, each on its own page
}

seed_assembly() {
    # Two folders may use the same name.
    for source in "$programs"/**/*.[sS] "$root"/tests/fuzz/found/*; do
        cp "$source" "corpus/$(basename "${source%/*}")-${source##*/}"
    done
    gcc -O2 -g -fPIC -S "$programs/compiled/state.c" -o corpus/gcc.s
    clang -O2 -g -masm=intel -S "$root/samples/primes.c" -o corpus/clang.s
    g++ -O2 -x c++ -S - -o corpus/exceptions.s \
        <<<'void f(); void g() { try { f(); } catch (int) {} }'
}

"seed_$target"
exec "$build/fuzz/fuzz-$target" -close_fd_mask=1 -max_len="$max_len" -timeout=25 \
    -print_final_stats=1 "${@:3}" corpus
