#!/usr/bin/env bash
# Counts for each vertex or edge, and maximal and listed cliques.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

# A 4-clique, a triangle on its edge a-b, and a pendant edge.
write_graph() {
    printf '%s %s\n' a b a c a d b c b d c d e a e b e f >small.el
}

test_cliques_for_each_vertex() {
    write_graph
    exits 0 gmine count-cliques small.el --size 3-4 --per vertex
    equals "$(xargs <out)" "vertex count k3 k4 a 5 4 1 b 5 4 1 c 4 3 1 d 4 3 1 e 1 1 0 f 0 0 0"
    exits 0 gmine count-cliques small.el --size 2-4 --maximal --per vertex
    equals "$(cut -f 2 out | xargs)" "count 2 2 1 1 2 1"
}

test_maximal_cliques_are_counted_and_listed() {
    write_graph
    exits 0 gmine count-cliques small.el --size 1-5 --maximal
    equals "$(xargs <out)" "size count 1 0 2 1 3 1 4 1 5 0"
    exits 0 gmine count-cliques small.el --size 3 --maximal --list
    equals "$(head -n 1 out | xargs) $(tail -n +2 out | xargs -n 1 | sort | xargs)" "v0 v1 v2 a b e"
    exits 0 gmine count-cliques small.el --size all --list
    equals "$(cut -f 1 out | sort | xargs)" "3 3 3 3 3 4 size"
    exits 0 gmine count-cliques karate.el --size 3 --list --limit 7
    equals "$(wc -l <out)" 8
}

test_matches_for_each_vertex_edge_and_arc() {
    printf '%s %s\n' a b b a b c c d >chain.el
    exits 0 gmine match chain.el --pattern 0-1,1-2 --per vertex
    equals "$(xargs <out)" "vertex count v0 v1 v2 a 1 1 0 1 b 2 1 1 1 c 2 1 1 1 d 1 1 0 1"
    exits 0 gmine match chain.el --pattern 0-1,1-2 --per edge
    equals "$(xargs <out)" "source target count a b 1 b c 2 c d 1"
    exits 0 gmine match chain.el --directed --pattern '0>1,1>2' --per edge
    equals "$(xargs <out)" "source target count a b 1 b a 0 b c 2 c d 1"
}

test_rows_as_an_array() {
    exits 0 gmine count-cliques karate.el --size 3-4 --per vertex --format npy --output cliques.npy
    holds cliques.npy "'shape': (34, 3)"
    equals "$(od -A n -t u8 -j 128 -N 24 cliques.npy | xargs)" "25 18 7"
    exits 0 gmine match karate.el --pattern triangle --per edge --format npy --output edges.npy
    holds edges.npy "'shape': (78, 1)"
}

test_wrong_requests_fail_before_loading() {
    refuses "--per and --list" gmine match missing.el --pattern house --per vertex --list
    refuses "--per and --list" gmine count-cliques missing.el --per vertex --list
    refuses "vertex" gmine count-cliques missing.el --per edge
    refuses "--list" gmine count-cliques missing.el --limit 3
    refuses "does not apply" gmine count-cliques missing.el --maximal --set strategy=expand
}

run_tests
