#!/usr/bin/env bash
# Events: how their times are read and stored, and what the command refuses.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"
payments=$source_folder/datasets/payments.csv

# rows ARGUMENT...: those of `temporal`, on one line.
rows() {
    gmine temporal "$@" --quiet | tail -n +2 | tr '\t\n' ' ;'
}

# shown TIME: as a listing writes it.
shown() {
    printf 'a|b|%s\n' "$1" | rows - --delimiter '|' --time 3 --within 0 --pattern '0>1' --list | cut -d ' ' -f 3 | tr -d ';'
}

# replies FIRST SECOND SPAN [OPTION...]
replies() {
    printf 'b;a;%s\na;b;%s\n' "$2" "$1" | rows - --time 3 --within "$3" --pattern '0>1,1>0' "${@:4}" | cut -d ' ' -f 2
}

test_times_are_never_rounded() {
    local time
    for time in 0 -17 1.5 -0.001 1614852000.123456789012 9223372036854775808123 2021-03-04T10:30:00 \
        1969-12-31T23:59:59.25Z 2000-02-29T00:00:00.000000001 0001-01-01T00:00:00 9999-12-31T23:59:59; do
        equals "$(shown $time)" $time
    done
    equals "$(shown 1.250e+3) $(shown +25E-4) $(shown 007.10)" "1250 0.0025 7.1"
    equals "$(shown 2021-03-04) $(shown '2021-03-04 9:05')" "2021-03-04T00:00:00 2021-03-04T09:05:00"
    for time in 2021-01-01T05:00+05:30 '2020-12-31 15:30:00-08' '2020-12-31 23:30:00 UTC' '2021-01-01 00:30:00 +0100'; do
        equals "$(shown "$time")" 2020-12-31T23:30:00Z
    done
    equals "$(replies 0.1 0.4 0.3) $(replies 0,1 0,4000000000000000000001 0.3) $(replies 1e-20 1e15 1e15)" "1; 0; 1;"
    equals "$(replies 9007199254740992 9007199254740993 1) $(replies 1 3 1.99) $(replies 1 3 1e30)" "1; 0; 1;"
}

test_spans_and_ties() {
    local span
    for span in 5400 5400s 90m 90min 1.5h 0.0625d 5400000ms; do
        equals "$(replies 2021-03-28T00:30Z 2021-03-28T04:00+02:00 $span) $(replies 0 5400.001 $span)" "1; 0;"
    done
    equals "$(replies 5 5 0) $(replies 5 5 0 --ties rows) $(replies 5 6 0 --ties rows)" "0; 1; 0;"
    # Rows keep their order through many chunks and threads.
    awk 'BEGIN { for (i = 0; i < 150000; i++) print i, i + 1, 7 }' >chain.txt
    equals "$(rows chain.txt --time 3 --within 0 --ties rows --pattern 4-path --threads 3)" "0>1,1>2,2>3 149998;"
    for span in -1 1y h 1hour ''; do
        refuses "needs --within" gmine temporal "$payments" --time time --within "$span"
    done
}

test_files_as_they_are_saved() {
    local expected="a b 2021-03-04T10:00:00 2021-03-04T10:30:00;" job=(--within 1h --pattern 2-cycle --list)
    printf '%s\r\n' 'when,from,to' '"2021-03-04 10:30",b,a' '2021-03-04 10:00:00,a,b' '2021-03-04,c,c' >header.csv
    equals "$(rows header.csv --time when "${job[@]}")" "$expected"
    printf '%s\n' 'a b 2021-03-04 10:00:00 -10' 'b a 2021-03-04 10:30:00 7' >blanks.txt
    equals "$(rows blanks.txt --time 3 "${job[@]}")" "$expected"
    printf '%s\n' '2021-03-04 10:00:00 a b' '2021-03-04 10:30:00 b a' >first.txt
    refuses "line 1: \"2021-03-04 10:00:00\": blanks split this time" gmine temporal first.txt --time 1 "${job[@]}"
    equals "$(rows first.txt --time 1 --columns 3,4 "${job[@]}")" "$expected"
    equals "$(printf '10 1 2\n20 2 1\n' | rows - --time 1 "${job[@]}")" "1 2 10 20;"
    equals "$(rows - --time 3 --within 1 --pattern 3-cycle </dev/null)" "0>1,1>2,2>0 0;"
    printf '%s\n' '1 2 1.61485e+09' '2 1 1.61486e+09' >rounded.txt
    exits 0 gmine temporal rounded.txt --time 3 --within 1h
    holds err "lost its last digits"
    printf '%s\n' '1,2,2021-03-04,9:00' '2,1,2021-03-04,10:30:00' >apart.csv
    exits 0 gmine temporal apart.csv --time 3 --within 1h
    holds err "only the date before it was read (such lines: 2)"
}

test_a_bad_time_names_its_line() {
    local time cause
    while IFS='|' read -r time cause; do
        printf 'a,b,2021-03-04\nb,c,2021-03-05\nc,a,%s\n' "$time" >bad.csv
        refuses "$cause" gmine temporal bad.csv --time 3 --within 1d
        holds err "line 3"
    done <<'EOF'
03/04/2021|could start with its day or its month
3.4.2021|could start with its day or its month
|needs a time in every row
NA|must be a number, or an ISO 8601 date
2021-02-29|no day of the calendar
2021-13-01|no day of the calendar
2021-03-04T25:00|only by a time of day
2021-03-04 10:00 PM|only by a zone
2021-03-04T10:00Z|is a time with a zone, but
1614852000|is a number, but
1e40|more than 37 digits
EOF
    printf '%s\n' '1 2 1e30' '2 3 1e-30' >wide.txt
    refuses "more than 37 digits" gmine temporal wide.txt --time 3 --within 1
    equals "$(rows bad.csv --time 3 --keep '1!=c' --within 1d --pattern 3-path)" "0>1,1>2 1;"
}

test_labels_and_conditions() {
    local ring=(--time time --within 3d --pattern 3-cycle)
    equals "$(rows "$payments" "${ring[@]}")" "0>1,1>2,2>0 3;"
    equals "$(rows "$payments" "${ring[@]}" --keep 'amount>=1000')" "0>1,1>2,2>0 2;"
    equals "$(rows "$payments" "${ring[@]}" --edge-labels kind --pattern-edge-labels 'wire,*,cash')" "0>1,1>2,2>0 1;"
    exits 0 gmine temporal "$payments" "${ring[@]}" --edge-labels kind --pattern-edge-labels 'wire,gold,cash'
    equals "$(grep warning err)" 'gmine: warning: no edge of the graph has the label "gold"'
    echo 'Birch,bank' >kinds.csv
    equals "$(rows "$payments" "${ring[@]}" --vertex-labels kinds.csv --default-label firm --pattern-labels '*,bank,firm')" "0>1,1>2,2>0 2;"
}

test_a_stored_file_gives_the_same() {
    local job
    gmine convert "$payments" payments.gmg --time time --edge-labels kind --quiet
    for job in "" "--per vertex" "--pattern 4-cycle --list" "--pattern 3-path --pattern-edge-labels cash,wire"; do
        # shellcheck disable=SC2086 # The job comes with its options.
        equals "$(rows payments.gmg --within 1w $job)" "$(rows "$payments" --time time --edge-labels kind --within 1w $job)"
    done
    equals "$(gmine count-patterns payments.gmg --quiet)" "$(gmine count-patterns "$payments" --quiet)"
    equals "$(rows "$source_folder/tests/io/stored/v2_events.gmg" --within 1e12 --pattern '0>1>2' --pattern-edge-labels x,y --list)" \
        "a b c -0.000000000000001 100000000000;"
}

test_the_grid() {
    exits 0 gmine temporal "$payments" --time time --within 1w --plot grid.svg
    equals "$(sed -n '2p;8p;37p' out | cut -f 1 | xargs)" "0>1,2>1,0>1 0>1,1>2,0>1 0>1,0>1,2>1"
    equals "$(grep -c '<g ' grid.svg) $(grep -c marker-end grid.svg)" "36 108"
    equals "$(sed -n 's/.* y="100">\([0-9]*\)<.*/\1/p' grid.svg | xargs)" "$(tail -n +2 out | cut -f 2 | xargs)"
}

test_wrong_requests() {
    local job=(gmine temporal "$payments" --time time --within 1d)
    refuses "the graph has no times" gmine temporal karate.el --within 1
    refuses "as they first appear" "${job[@]}" --pattern '0>2,2>1'
    refuses "must be connected" "${job[@]}" --pattern '0>1,2>3'
    refuses "two different vertices" "${job[@]}" --pattern '0>1,1>1'
    refuses "at most 10 events" "${job[@]}" --pattern 11-cycle
    refuses "write arcs in the order of time" "${job[@]}" --pattern 0-1,1-2
    refuses "--list needs --pattern" "${job[@]}" --list
    refuses "--limit needs --list" "${job[@]}" --limit 3
    refuses "neither --pattern nor --per" "${job[@]}" --per vertex --plot grid.svg
    refuses "cannot be combined with --min-weight" "${job[@]}" --min-weight 2
    refuses "strategy expand does not apply" "${job[@]}" --set strategy=expand
    refuses '--time names "day"' "${job[@]}" --time day
    refuses "--time does not apply" gmine info "$source_folder/datasets/karate_clubs.lg" --time 3
}

run_tests
