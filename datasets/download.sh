#!/usr/bin/env bash
# Downloads the usual benchmark graphs from SNAP, the Stanford Large Network Dataset Collection.
set -euo pipefail

# Each graph's name, and its path under the source.
graphs="\
facebook      facebook_combined.txt.gz
wiki-vote     wiki-Vote.txt.gz
hepph         ca-HepPh.txt.gz
astroph       ca-AstroPh.txt.gz
enron         email-Enron.txt.gz
eu-core       email-Eu-core-temporal.txt.gz
amazon        bigdata/communities/com-amazon.ungraph.txt.gz
dblp          bigdata/communities/com-dblp.ungraph.txt.gz
youtube       bigdata/communities/com-youtube.ungraph.txt.gz
google        web-Google.txt.gz
wiki-talk     wiki-Talk.txt.gz
skitter       as-skitter.txt.gz
patents       cit-Patents.txt.gz
pokec         soc-pokec-relationships.txt.gz
com-lj        bigdata/communities/com-lj.ungraph.txt.gz
livejournal   soc-LiveJournal1.txt.gz
orkut         bigdata/communities/com-orkut.ungraph.txt.gz
friendster    bigdata/communities/com-friendster.ungraph.txt.gz"
source=https://snap.stanford.edu/data
folder=.

usage() {
    cat <<END
Usage: $0 [--to FOLDER] [--from URL] NAME...

Saves each graph as FOLDER/NAME.txt.gz, which gmine reads as it is, and prints that path.
A graph that is there already is kept. By default FOLDER is the current one, and URL is
$source.

$graphs
END
}

# stop STATUS MESSAGE
stop() {
    echo "download.sh: $2" >&2
    exit "$1"
}

path_of() {
    local name path
    while read -r name path; do
        if [[ $name == "${1,,}" ]]; then echo "$path"; fi
    done <<<"$graphs"
}

names=()
while (($#)); do
    case $1 in
    -h | --help) usage && exit ;;
    --to=* | --from=*) set -- "$1" "${1%%=*}" "${1#*=}" "${@:2}" ;;
    --to | --from)
        [[ ${2-} ]] || stop 2 "$1 needs a value"
        if [[ $1 == --to ]]; then folder=$2; else source=${2%/}; fi
        shift
        ;;
    *)
        [[ $(path_of "$1") ]] || stop 2 "there is no graph or option '$1'; --help lists them"
        names+=("${1,,}")
        ;;
    esac
    shift
done
((${#names[@]})) || stop 2 "name at least one graph; --help lists them"
command -v curl >/dev/null || stop 1 "curl is needed, and is not installed"
mkdir -p -- "$folder" || stop 1 "cannot make the folder $folder"

# A file gets its name only once it is whole.
partial=
trap 'rm -f -- "$partial"' EXIT
progress=(--silent --show-error)
[[ ! -t 2 ]] || progress=(--progress-bar)
for name in "${names[@]}"; do
    file=$folder/$name.txt.gz url=$source/$(path_of "$name") partial=$folder/.$name.$$.partial
    if [[ ! -f $file ]]; then
        echo "Downloading $url" >&2
        curl --fail --location --retry 3 --connect-timeout 30 --speed-time 60 "${progress[@]}" \
            --output "$partial" --url "$url" || stop 1 "cannot download $url to $folder"
        gzip --test <"$partial" || stop 1 "$url is not a whole gzip file"
        mv -- "$partial" "$file"
    fi
    echo "$file"
done
