#!/usr/bin/env bash
# The orbits command, and the format npy.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

test_each_size_and_kind_has_its_columns() {
    exits 0 gmine orbits karate.el
    equals "$(head -n 2 out | cut -f 1,2,5,16 | xargs)" "vertex o0 o3 o14 0 16 18 7"
    equals "$(wc -l <out)" 35
    exits 0 gmine orbits karate.el --size 5 --edges
    equals "$(head -n 1 out | cut -f 1,2,70- | xargs)" "source target o67"
    equals "$(wc -l <out)" 79
}

test_directed_orbits_have_their_columns() {
    printf '0 1\n1 0\n1 2\n' >arcs.el
    exits 0 gmine orbits arcs.el --directed --size 3
    equals "$(cut -f 1-4 out | xargs)" "vertex o0 o1 o2 0 0 0 1 1 1 0 1 2 0 1 0"
    equals "$(head -n 1 out | cut -f 34-)" o32
    exits 0 gmine orbits arcs.el --directed
    equals "$(head -n 1 out | cut -f 731-)" o729
    refuses "--edges" gmine orbits missing.el --directed --edges
    refuses "3 or 4" gmine orbits missing.el --directed --size 5
}

test_both_sides_of_a_bipartite_graph_have_rows() {
    printf '2 1\n1 1\n2 3\n' >pairs.el
    exits 0 gmine orbits pairs.el --bipartite
    equals "$(tail -n +2 out | cut -f 1,2 | xargs)" "1 1 2 2 1 2 3 1"
}

test_npy_is_an_array_of_the_counts() {
    exits 0 gmine orbits karate.el --format npy --output orbits.npy
    holds orbits.npy "'shape': (34, 15)"
    equals "$(od -A n -t u8 -j 128 -N 32 orbits.npy | xargs)" "16 17 102 18"
}

test_npy_refuses_a_count_beyond_64_bits() {
    seq -f '0 %.0f' 150000 >star.el
    exits 1 gmine orbits star.el --size 5 --format npy --output orbits.npy
    holds err "64 bits"
    [[ ! -e orbits.npy ]] || fail "a partial file was left"
}

test_wrong_requests_fail_before_loading() {
    refuses "4 or 5" gmine orbits missing.el --size 3
    refuses "does not apply to orbits" gmine orbits missing.el --set strategy=plan
    refuses "only orbits and --per write the format npy" gmine count-patterns missing.el --format npy
}

run_tests
