#!/usr/bin/env bash
# The match command: what it prints, and how a listing ends.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

# It has 10^16 cycles of 8 vertices.
write_complete_graph() {
    awk 'BEGIN { for (u = 0; u < 150; u++) for (v = 0; v < u; v++) print u, v }' >complete.el
}

test_a_count_and_its_plan() {
    exits 0 gmine match karate.el --pattern house --set strategy=plan --stats
    equals "$(cat out)" $'pattern\tcount\n0-1,0-2,0-3,1-2,1-4,3-4\t781'
    holds err "automorphisms: 2"
    holds err "plan: each v"
}

test_a_pattern_from_a_pipe() {
    exits 0 gmine match karate.el --pattern <(printf '0 1\n1 2\n2 0\n')
    holds out $'0-1,0-2,1-2\t45'
}

test_a_wrong_pattern_is_refused_before_loading() {
    refuses "disconnected" gmine match missing.el --pattern 0-1,2-3
    refuses "--pattern" gmine match karate.el
}

test_a_listing_has_each_subgraph_once() {
    exits 0 gmine match karate.el --pattern house --list --output houses.tsv
    equals "$(head -1 houses.tsv)" $'v0\tv1\tv2\tv3\tv4'
    equals "$(wc -l <houses.tsv)" 782
    equals "$(sort -u houses.tsv | wc -l)" 782
}

test_a_listing_is_valid_json_even_when_empty() {
    needs python3
    for expected in "triangle 45" "6-clique 0"; do
        exits 0 gmine match karate.el --pattern "${expected% *}" --list --format json
        equals "$(python3 -c 'import json; print(len(json.load(open("out"))["rows"]))')" "${expected#* }"
    done
}

test_a_limit_ends_the_work() {
    write_complete_graph
    exits 0 gmine match complete.el --pattern 8-cycle --list --limit 7
    equals "$(wc -l <out)" 8
}

test_an_empty_graph_needs_no_labels() {
    exits 0 gmine match /dev/null --pattern 0-1 --pattern-labels a,b
    equals "$(tail -n 1 out)" $'0-1\t0'
    exits 0 gmine match /dev/null --pattern 0-1 --pattern-labels a,b --list
    equals "$(cat out)" $'v0\tv1'
    refuses "the graph has none" gmine match karate.el --pattern 0-1 --pattern-labels a,b
}

test_a_closed_pipe_ends_the_work() {
    write_complete_graph
    gmine match complete.el --pattern 8-cycle --list 2>err | head -3 >out
    equals "${PIPESTATUS[0]}" 3
    equals "$(wc -l <out)" 3
    holds err "the pipe was closed"
}

run_tests
