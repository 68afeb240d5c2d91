#!/usr/bin/env bash
# Collections of graphs: their formats, and the rows that jobs give for them.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"
amino_acids=$source_folder/datasets/amino_acids.lg

# rows COMMAND...: its rows on one line.
rows() {
    gmine "$@" --quiet | tail -n +2 | tr '\t\n' ' ;'
}

# A triangle, an empty graph, and a path beside a vertex with no edge.
write_dataset() {
    mkdir -p set
    printf '%s\n' 1 1 1 3 3 3 3 >set/X_graph_indicator.txt
    printf '%s\r\n' '1, 2' '2, 1' '2, 3' '3, 1' '4, 5' '5, 6' >set/X_A.txt
    printf '%s\n' 0 0 1 0 0 1 1 >set/X_node_labels.txt
    printf '%s\n' 7 7 8 8 7 8 >set/X_edge_labels.txt
    printf '%s\n' 1 -1 1 >set/X_graph_labels.txt
}

test_every_format_gives_the_same_rows() {
    write_dataset
    printf '%s\n' 't # 1' 'v 2 1' 'v 0 0' 'v 1 0' 'e 0 1 7' 'e 1 2 8' 'e 2 0 8' 't # 2' \
        't # 3' 'v 0 0' 'v 1 0' 'v 2 1' 'v 3 1' 'e 0 1 7' 'e 1 2 8' 't # -1' >set.lg
    gmine convert set.lg --output set.gmg --quiet
    gzip -k set.lg
    local file
    for file in set set/ set.lg set.lg.gz set.gmg; do
        equals "$(rows count-cliques $file --size 2-3 --per graph)" "1 2 3;1 3 1;2 2 0;2 3 0;3 2 2;3 3 0;"
        equals "$(rows frequent $file --min-support 2 --list-graphs)" \
            "1 0-1 0,1 2 8 1,3;1 0-1 0,0 2 7 1,3;2 0-1,1-2 0,0,1 2 7,8 1,3;"
        equals "$(rows info $file | cut -d ' ' -f 1,2,8)" "7 5 3;"
    done
    equals "$(rows match - --pattern triangle --per graph <set.lg)" "$(rows match set --pattern triangle --per graph)"
    equals "$(gmine frequent set --min-support 2 --edge-labels none --quiet | head -n 1 | xargs)" "edges pattern labels support"
    printf '>>graph6<<Bw\n?\nCg\n' >set.g6
    equals "$(rows count-cliques set.g6 --size 2-3 --per graph)" "0 2 3;0 3 1;1 2 0;1 3 0;2 2 2;2 3 0;"
    equals "$(printf 'Bw\nCg\n' | rows count-cliques - --size 2 --per vertex)" "0 0 2;0 1 2;0 2 2;1 0 1;1 1 2;1 2 1;1 3 0;"
}

test_a_released_file_stays_readable() {
    local file=$source_folder/tests/io/stored/v2_collection.gmg
    equals "$(rows count-cliques "$file" --size 2 --per graph)" "ring 2 3;none 2 0;päth 2 2;"
    equals "$(rows count-cliques "$file" --size 3 --per vertex | tr ';' '\n' | tail -n 5 | xargs)" \
        "ring 2 1 päth 0 0 päth 1 0 päth 2 0 päth 3 0"
    equals "$(rows frequent "$file" --min-support 2 --list-graphs)" \
        "1 0-1 C,O 2 y ring,päth;1 0-1 C,C 2 x ring,päth;2 0-1,1-2 C,C,O 2 x,y ring,päth;"
}

test_files_that_disagree_name_a_line() {
    write_dataset
    echo '3, 4' >>set/X_A.txt
    refuses "X_A.txt, line 7: set/X_edge_labels.txt ends before" gmine info set
    refuses "X_A.txt, line 7: set/X_graph_indicator.txt puts this edge's ends in the graphs 1 and 3" gmine info set --edge-labels none
    write_dataset
    echo 1 >>set/X_node_labels.txt
    refuses "X_node_labels.txt, line 8: set/X_graph_indicator.txt ends before" gmine info set
    echo 4 >>set/X_graph_indicator.txt
    refuses "X_graph_indicator.txt, line 8: this names graph 4, but set/X_graph_labels.txt has 3 lines" gmine info set
    write_dataset
    sed -i '2s/.*/2, 9/' set/X_A.txt
    refuses "X_A.txt, line 2: this names vertex 9" gmine info set
    rm set/X_graph_indicator.txt
    refuses "X_graph_indicator.txt" gmine info set
    refuses "no TUDataset folder" gmine info .

    printf '%s\n' 't # 0' 'v 0 A' 'v 1 A' 'e 0 1 x' 't # 1' 'v 0 A' 'e 0 1 x' >bad.lg
    refuses "bad.lg, line 7: this graph declares no vertex 1" gmine info bad.lg
    sed -i '7s/.*/e 0 0/' bad.lg
    refuses "bad.lg, line 7: this edge has no label" gmine info bad.lg
    printf '%s\n' 't 2 1' 'v 0 A' 'v 1 A' 'e 0 1' 't 3 2' 'v 0 A' 'v 1 A' 'v 2 A' 'e 0 1' >cut.lg
    refuses "cut.lg, line 5: 2 edges are declared" gmine info cut.lg
    printf 'Bw\nD?\n' >cut.g6
    refuses "cut.g6, line 2: the line's length" gmine info cut.g6
    cat "$amino_acids" "$amino_acids" >twice.lg
    exits 0 gmine info twice.lg
    holds err "numbered from 0"
}

test_a_column_of_graphs() {
    printf '%s\n' 'day,from,to,kind,weight' 'tue,a,b,x,1' '"mon, am",a,b,x,1' 'tue,b,c,y,1' 'tue,c,a,x,1' \
        '"mon, am",b,a,y,1' '"mon, am",d,d,x,1' >days.csv
    equals "$(rows count-cliques days.csv --graph-column day --size 2 --per vertex)" \
        "mon, am a 1;mon, am b 1;mon, am d 0;tue a 2;tue b 2;tue c 2;"
    equals "$(rows match days.csv --graph-column 1 --pattern 0-1 --per graph --min-weight 2)" "mon, am 0-1 1;tue 0-1 0;"
    equals "$(rows match days.csv --graph-column day --edge-labels kind --pattern 0-1 --pattern-edge-labels x --per graph | cut -d ';' -f 2 | awk '{ print $NF }')" 2
    equals "$(rows frequent days.csv --graph-column day --edge-labels kind --min-support 100% --list-graphs)" \
        '1 0-1  2 x "mon, am",tue;1 0-1  2 y "mon, am",tue;'
    printf '%s\n' 'id,role' e,Q d,P c,P b,Q a,P >people.csv
    equals "$(rows orbits days.csv --graph-column day --vertices people.csv | tr ';' '\n' | wc -l)" 10
    equals "$(rows match days.csv --graph-column day --vertex-labels people.csv --pattern 0-1 --pattern-labels P,P --list | wc -w)" 3
    printf '%s\n' '5 0 1' '5 1 2' '12 0 1' >plain.txt
    equals "$(rows match plain.txt --graph-column 1 --pattern wedge --per graph)" "5 0-1,0-2 1;12 0-1,0-2 0;"
    echo ',a,b,x,1' >>days.csv
    refuses "line 8" gmine info days.csv --graph-column day
    refuses '--graph-column names "night"' gmine info days.csv --graph-column night
    refuses "one of the ends" gmine info days.csv --graph-column from --columns from,to
}

test_each_graph_has_the_rows_that_it_has_alone() {
    local job name
    awk '$1 == "t" { file = $3 ".lg" } { print >file }' "$amino_acids"
    for job in "count-patterns --size 3-6 --per graph" "count-patterns --size 4 --labels --directed --per graph" \
        "count-cliques --size 2-3 --maximal --per graph" "match --pattern 5-cycle --per graph" "orbits --size 5" \
        "orbits --edges" "match --pattern 4-path --per edge"; do
        # shellcheck disable=SC2086 # The job comes with its options.
        gmine $job "$amino_acids" --quiet >all
        for name in Gly His Trp; do
            # shellcheck disable=SC2086
            equals "$(grep "^$name" all | cut -f 2-)" "$(gmine ${job% --per graph} $name.lg --edge-labels none --quiet | tail -n +2)"
        done
    done
}

test_an_array_has_a_row_for_each_graph() {
    local job patterns
    for job in "--size 4" "--size 3 --labels"; do
        # shellcheck disable=SC2086 # The job comes with its options.
        gmine count-patterns "$amino_acids" $job --per graph --format npy --output counts.npy --quiet
        # shellcheck disable=SC2086
        gmine count-patterns "$amino_acids" $job --quiet | tail -n +2 | cut -f 4 >totals
        patterns=$(wc -l <totals)
        holds counts.npy "'shape': (20, $patterns)"
        equals "$(od -An -v -j 128 -t u8 -w$((8 * patterns)) counts.npy |
            awk '{ for (i = 1; i <= NF; i++) sums[i] += $i; n = NF } END { for (i = 1; i <= n; i++) print sums[i] }')" "$(cat totals)"
    done
}

test_frequent_patterns_are_written_as_they_are_found() {
    # A grid has far too many substructures to wait for.
    awk 'BEGIN { print "graph,from,to"
        for (v = 0; v < 49; v++) { if (v % 7) print "grid," v "," v - 1; if (v > 6) print "grid," v "," v - 7 } }' >grid.csv
    timeout 60 gmine frequent grid.csv --graph-column graph --min-support 1 --max-edges all --quiet 2>err | head -n 2 >out
    equals "$(tail -n 1 out | xargs)" "1 0-1 1"
    holds err "the pipe was closed"
}

test_what_does_not_apply_is_refused() {
    refuses "--per graph needs a collection" gmine count-patterns karate.el --per graph
    refuses "--list-graphs needs a collection" gmine frequent karate.el --min-support 1 --list-graphs
    refuses "motifs needs one graph" gmine motifs "$amino_acids"
    refuses "--anchor needs one graph" gmine match "$amino_acids" --pattern 0-1 --anchor 0=1
    refuses "--vertex-labels does not apply" gmine info "$amino_acids" --vertex-labels karate.el
    refuses "--graph-column does not apply" gmine info "$amino_acids" --graph-column 1
    refuses "--per and --plot" gmine count-patterns "$amino_acids" --per graph --plot x.svg
    exits 0 gmine frequent "$amino_acids" --min-support 50%
    holds err "10 of the 20 graphs"
    holds err "more than 3 edges are left out"
}

run_tests
