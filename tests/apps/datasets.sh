#!/usr/bin/env bash
# The sample graphs, the download script, and the generator, whose bytes published counts depend on.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"

vertices_edges_labels() {
    gmine info --quiet "$source_folder/datasets/$1" | tail -n 1 | cut -f 1,2,7 | xargs
}

test_samples_load() {
    equals "$(vertices_edges_labels karate.el)" "34 78 0"
    equals "$(vertices_edges_labels karate_clubs.lg)" "34 78 2"
    equals "$(vertices_edges_labels florentine_families.csv)" "15 20 0"
}

test_generated_bytes_never_change() {
    local threads kind scale sum
    for threads in 1 3; do
        while read -r kind scale sum; do
            equals "$(OMP_NUM_THREADS=$threads graphgen "$kind" "$scale" | sha256sum)" "$sum  -"
        done <<END
rmat 10 561520d371d3aa3d1b7b5e8ddb9f3ed7af3078fdbb2c2f77953798f705b18aa1
rmat 14 47118061f73b9d9ba66a31589e256d8b7b501d3f275c32037ae6cffeb95cfada
social 14 06a8ff7f390bc6e022bca3a51b793d5796bc64af2ede70c8d79ecd88b0db4e29
social 15 bdc348f53fb2d115d04e56b493c42b7d88980727b7235ea5431f87b27ec42a0f
END
    done
}

test_id_styles_spell_one_graph() {
    local style first_line
    graphgen social 12 | gmine count-patterns --quiet - >expected
    while read -r style first_line; do
        graphgen social 12 "$style" >graph.el
        head -n 1 graph.el | grep -qxE "$first_line $first_line" || fail "$style: $(head -n 1 graph.el)"
        equals "$(gmine count-patterns --quiet graph.el)" "$(cat expected)"
    done <<END
numbers [0-9]{1,4}
wide [0-9]{18}
text v[0-9]+
long-text user[0-9]+@example.org
END
}

test_generator_usage() {
    refuses usage graphgen social 14 roman
    refuses usage graphgen social 31
    refuses usage graphgen social 14x
    refuses usage graphgen grid 14
}

# The mirror is always a local folder.
download() {
    "$source_folder/datasets/download.sh" --from "file://$PWD/mirror" "$@"
}

test_downloads_are_whole_and_kept() {
    needs curl
    mkdir -p mirror/bigdata/communities
    gzip <karate.el >mirror/bigdata/communities/com-orkut.ungraph.txt.gz
    exits 0 download "--to=my graphs" Orkut
    equals "$(gmine count-cliques --size 3 --quiet "$(cat out)" | tail -n 1)" $'3\t45'
    head -c 100 "my graphs/orkut.txt.gz" >mirror/cit-Patents.txt.gz
    echo "<html>Moved</html>" >mirror/as-skitter.txt.gz
    rm -r mirror/bigdata
    exits 0 download --to "my graphs" orkut
    exits 1 download --to "my graphs" patents
    holds err "cit-Patents.txt.gz is not a whole gzip file"
    exits 1 download --to "my graphs" skitter
    holds err "not a whole gzip file"
    exits 1 download --to "my graphs" youtube
    holds err "cannot download"
    equals "$(ls -A "my graphs")" orkut.txt.gz
}

test_download_usage() {
    refuses "no graph or option 'orkt'" download youtube orkt
    refuses "at least one graph" download
    refuses "--to needs a value" download orkut --to
    exits 0 download --help
    holds out friendster
}

run_tests
