#!/usr/bin/env bash
# Large patterns, constraints and files of queries, as users type them.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

count() {
    gmine match "$@" --quiet | tail -n +2 | cut -f 2 | xargs
}

write_cells() {
    printf 'pre,post,type\nA,B,chem\nA,B,gap\nB,C,chem\nC,A,gap\nA,D,chem\nD,C,chem\n' >cells.csv
    printf 'A s\nB i\nC m\nD i\n' >kinds
}

test_forbidden_edges() {
    equals "$(count karate.el --pattern '0-1,1-2,0!-2')" "$(count karate.el --pattern wedge --induced)"
    exits 0 gmine match karate.el --pattern 'a-b-c, c !- a'
    holds out $'0-1,1-2,0!-2\t393'
    write_cells
    equals "$(count cells.csv --directed --pattern '0>1,1>2,2!>0')" 0
    equals "$(count cells.csv --directed --pattern '0>1,1>2,0!>2')" 6
}

test_wildcards() {
    write_cells
    equals "$(count cells.csv --vertex-labels kinds --pattern 0-1 --pattern-labels 's,*')" 3
    equals "$(count karate.el --pattern 0-1 --pattern-labels '*,*')" 78
    equals "$(count karate.el --vertex-labels <(seq 0 34 | sed 's/$/ A/') --pattern 0-1 --pattern-labels 'A,*')" 156
    sed -i 's/ m/ */' kinds
    equals "$(count cells.csv --vertex-labels kinds --pattern 0-1 --pattern-labels 's,*')" 1
}

test_edge_labels_go_by_the_order_written() {
    write_cells
    local graph=(cells.csv --directed --edge-labels type)
    equals "$(count "${graph[@]}" --pattern '1>2,0!>2,0>1' --pattern-edge-labels chem,gap)" 3
    equals "$(count "${graph[@]}" --pattern '0>1,0!>2,1>2' --pattern-edge-labels chem,gap)" 2
    equals "$(count "${graph[@]}" --pattern '0>1,0>1' --pattern-edge-labels chem,gap)" 1
    equals "$(count "${graph[@]}" --pattern '0>1' --pattern-edge-labels '*')" 5
    exits 0 gmine match "${graph[@]}" --pattern '0>1' --pattern-edge-labels other
    holds err 'no edge of the graph has the label "other"'
    refuses "--edge-labels" gmine match cells.csv --pattern 0-1 --pattern-edge-labels chem
    refuses "has 2 edges, but 1 label" gmine match cells.csv --pattern '0-1-2,0!-2' --pattern-edge-labels chem
}

test_anchors() {
    write_cells
    equals "$(count cells.csv --pattern triangle --anchor 0=B)" 1
    equals "$(count cells.csv --pattern x-y --anchor y=A)" 3
    exits 0 gmine match cells.csv --pattern 1-2-3 --anchor 1=B --anchor 3=D --list
    equals "$(tail -n +2 out | sort | xargs)" "B A D B C D"
    refuses 'no vertex "E"' gmine match cells.csv --pattern 0-1 --anchor 0=E
    refuses 'pattern has no vertex "2"' gmine match missing.csv --pattern 0-1 --anchor 2=A
    refuses "0=ID" gmine match missing.csv --pattern 0-1 --anchor A
}

test_contradictions_are_named() {
    write_cells
    refuses "both requires and forbids 1-2" gmine match missing.el --pattern '0-1-2,2!-1'
    refuses "0=A and 1=A contradict" gmine match missing.el --pattern 0-1 --anchor 0=A --anchor 1=A
    refuses "0=A and 0=B contradict" gmine match cells.csv --pattern 0-1 --anchor 0=A --anchor 0=B
    refuses "disconnected" gmine match missing.el --pattern '0-1,1!-2'
    refuses "more than 64 vertices" gmine match missing.el --pattern "$(seq -s - 0 64)"
    exits 0 gmine match cells.csv --vertex-labels kinds --pattern 0-1 --pattern-labels i,m --anchor 0=A
    holds err 'has the label "s", so nothing matches'
}

test_mappings() {
    equals "$(count karate.el --pattern triangle --mappings)" 270
    equals "$(gmine match karate.el --pattern triangle --mappings --list --quiet | sort -u | wc -l)" 271
}

test_directed_names() {
    write_cells
    equals "$(count cells.csv --directed --pattern 3-cycle)" 2
    equals "$(count cells.csv --directed --pattern bi-parallel)" 1
    equals "$(count <(printf '1 3\n1 4\n2 3\n2 4\n2 5\n') --directed --pattern bi-fan)" 1
}

test_large_patterns() {
    awk 'BEGIN { for (u = 0; u < 66; u++) for (v = 0; v < u; v++) print u, v }' >complete.el
    equals "$(count complete.el --pattern 64-clique)" 2145
    equals "$(count complete.el --pattern 64-star)" 137280
    exits 0 gmine match complete.el --pattern 64-cycle --list --limit 2
    equals "$(awk '{ print NF }' out | xargs)" "64 64 64"
    holds out v63
}

test_a_file_of_queries() {
    printf 't # 0\nv 0 0\nv 1 1\ne 0 1\n\n# a comment\nt # 1\nv 0 0\nv 1 1\nv 2 0\ne 0 1\ne 1 2\nt # -1\n' >queries.lg
    local clubs=$source_folder/datasets/karate_clubs.lg
    exits 0 gmine match "$clubs" --pattern queries.lg
    equals "$(xargs <out)" "pattern count query 0-1 11 1 0-1,0-2 5 2"
    equals "$(count "$clubs" --pattern <(sed 's/$/\r/' queries.lg) --mappings)" "11 10"
    refuses "--list takes one query" gmine match "$clubs" --pattern queries.lg --list
    refuses "query 2: the pattern is disconnected" gmine match "$clubs" --pattern <(sed '/e 1 2/d' queries.lg)
    refuses "line 12" gmine match "$clubs" --pattern <(sed 's/e 1 2/e 1 7/' queries.lg)
}

test_frequent_takes_direction_edge_labels_and_shares() {
    write_cells
    exits 0 gmine frequent cells.csv --vertex-labels kinds --edge-labels type --directed --min-support 25% --max-edges 1
    equals "$(head -1 out | xargs)" "edges pattern labels support edge_labels"
    equals "$(wc -l <out)" 5
    exits 0 gmine frequent cells.csv --edge-labels type --min-support 76% --max-edges 1
    equals "$(tail -n +2 out | xargs)" "1 0-1 4 chem"
    refuses "such as 10%" gmine frequent cells.csv --min-support 101%
}

run_tests
