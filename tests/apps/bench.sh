#!/usr/bin/env bash
# The benchmark runs, and notices a wrong count.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

bench() {
    python3 -B "$source_folder/apps/bench/bench.py" --build "$GMINE_BUILD" --graphs graphs --size tiny \
        --device cpu --repeats 1 "$@"
}

test_each_kind_of_case_runs() {
    needs python3
    exits 0 bench 'census4|match-k23|orbits4|loading/(wide|gmg)|scaling/clique6'
    holds out "7 of 7 cases gave the right counts"
    holds out "load time, wide to numbers: "
    holds out "mine time, 1 thread to all: "
    grep -qE '^jobs/census4 social14 +cpu( +[0-9]+\.[0-9]+){7}$' out || fail "no figures in: $(cat out)"
}

test_wrong_and_missing_counts_fail() {
    needs python3
    awk -F '\t' -v OFS='\t' '$2 == "diamond" { $3 = $3 0 } $2 != "triangle" || $1 != "karate"' \
        "$source_folder/apps/bench/reference_counts.tsv" >counts.tsv
    exits 1 bench 'census4|orbits4|triangle' --reference counts.tsv
    holds out "jobs/census4 social14: FAILED: wrong count for diamond: 17143971, not 171439710"
    holds out "jobs/orbits4 social14: FAILED: wrong count for diamond"
    holds out "karate: FAILED: no count of triangle is recorded"
    holds out "1 of 4 cases"
}

test_sums_and_bounds_are_checked() {
    needs python3
    exits 0 bench 'temporal|estimate5'
    holds out "2 of 2 cases"
    awk -F '\t' -v OFS='\t' '$2 ~ /^sum of/ { $3 = $3 0 } 1' "$source_folder/apps/bench/reference_counts.tsv" >counts.tsv
    exits 1 bench 'temporal|estimate5' --reference counts.tsv
    holds out "wrong count for sum of temporal: 5604, not 56040"
    holds out "wrong bounds for sum of estimate5"
}

test_real_graphs_are_skipped_or_charted() {
    needs python3
    exits 2 bench --size small real/temporal --chart chart.svg
    holds err "none of these cases has a peer"
    holds out "real/temporal eu-core: skipped"
    local events=$source_folder/../shared/graphs/email-Eu-core-temporal.txt.gz
    [[ -f $events ]] || skip "there is no $events"
    mkdir -p graphs && cp "$events" graphs/eu-core.txt.gz
    exits 0 bench --size small real/temporal --chart chart.svg
    holds out "| SNAP (CPU) | 0.56 |"
    holds chart.svg "36 temporal patterns, eu-core, whole process"
}

test_graph_files_are_kept_and_checked() {
    needs python3
    exits 0 bench triangle
    head -n 1000 graphs/social14.el >part.el
    mv part.el graphs/social14.el
    exits 1 bench triangle
    holds out "wrong count for triangle"
}

test_bad_usage() {
    needs python3
    refuses "no case matches" bench nothing
    refuses "--build" bench --build .
    refuses "--repeats" bench --repeats 0
}

run_tests
