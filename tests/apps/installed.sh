#!/usr/bin/env bash
# An installed copy, used from outside the checkout. CTest gives CMAKE, CC, and CFLAGS for sanitizers.
# shellcheck source=tests/apps/harness.sh
source "$(dirname "$0")/harness.sh"
read -ra cflags <<<"${CFLAGS:-}"

# It is moved afterwards, to show that no path is built in.
install_copy() {
    exits 0 "$CMAKE" --install "$GMINE_BUILD" --prefix "$PWD/elsewhere"
    mv elsewhere prefix
    cp -r "$source_folder/apps/examples" .
    libraries=$(dirname "$(find "$PWD/prefix" -name libgmine.a)")
    export PKG_CONFIG_PATH=$libraries/pkgconfig
}

# example_works PROGRAM holds|lacks: the second says whether it should need the shared library.
example_works() {
    LD_LIBRARY_PATH=$libraries exits 0 "$1" karate.el
    holds out "clustering coefficient: 0.2557"
    exits 0 readelf --dynamic "$1"
    "$2" out libgmine.so
}

test_the_program() {
    install_copy
    exits 0 prefix/bin/gmine info karate.el
    holds out $'34\t78'
}

test_the_manual_has_every_command_and_flag() {
    install_copy
    sed 's/\\-/-/g' prefix/share/man/man1/gmine.1 >manual
    local command flag
    for command in $(gmine --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
        holds manual ".SS $command"
        for flag in $(gmine "$command" --help | grep -o '^  --[a-z-]*'); do
            holds manual "\\fB$flag"
        done
    done
    equals "$command $flag" "config --help"
    holds manual "--set memory.host_budget="
}

# completes EXPECTED WORD...: the words are as bash splits the line, and the cursor is in the last.
completes() {
    local COMP_WORDS=(gmine "${@:2}") COMP_CWORD=$(($# - 1)) COMPREPLY
    equals "$(_gmine && echo "${COMPREPLY[@]}")" "$1"
}

test_completion() {
    install_copy
    # shellcheck source=apps/manual/completion.sh
    source prefix/share/bash-completion/completions/gmine
    # shellcheck disable=SC2317 # The completion calls it.
    compopt() { printf '<%s>' "$2"; }
    completes "count-patterns count-cliques" cou
    completes "<default>" match ""
    completes "--induced --input-format" match karate.el --in
    completes "" devices --in
    completes "cpu cuda" orbits --device c
    completes "json" orbits --format = j
    completes "auto cpu cuda" orbits --device =
    completes "<default>" orbits --output ""
    completes "" orbits --size ""
    completes "<nospace>strategy=" info --set st
    completes "expand" info --set strategy = e
}

test_cmake_package() {
    install_copy
    exits 0 "$CMAKE" -S examples -B shared -DCMAKE_PREFIX_PATH="$PWD/prefix"
    exits 0 "$CMAKE" --build shared
    example_works shared/clustering holds
    exits 0 "$CMAKE" -S examples -B static -DCMAKE_PREFIX_PATH="$PWD/prefix" -Dgmine_USE_STATIC_LIBS=ON
    exits 0 "$CMAKE" --build static
    example_works static/clustering lacks
}

test_pkg_config() {
    needs pkg-config
    install_copy
    local flags
    read -ra flags < <(pkg-config --cflags --libs gmine)
    exits 0 "$CC" "${cflags[@]}" -std=c11 -Wall -Wextra -Wpedantic -Werror examples/clustering.c "${flags[@]}" -o shared
    example_works ./shared holds
    read -ra flags < <(pkg-config --static --cflags --libs gmine | sed 's/-lgmine/-l:libgmine.a/')
    exits 0 "$CC" "${cflags[@]}" examples/clustering.c "${flags[@]}" -o static
    example_works ./static lacks
}

test_the_header_is_valid_cpp() {
    needs c++
    install_copy
    exits 0 c++ "${cflags[@]}" -Wall -Wextra -Werror -x c++ examples/clustering.c -Iprefix/include -L"$libraries" \
        -lgmine -o program
    example_works ./program holds
}

test_only_the_headers_functions_are_visible() {
    install_copy
    local declared
    declared=$(grep -ho '^GMINE_API[^(]*' prefix/include/gmine/*.h | grep -o 'gmine_[a-z0-9_]*$' | sort)
    equals "$(nm --dynamic --defined-only "$libraries/libgmine.so" | awk '{print $3}' | sort)" "$declared"
    equals "$(nm --extern-only --defined-only "$libraries/libgmine.a" | awk 'NF == 3 {print $3}' | sort)" "$declared"
}

# They are also the registers of long double, which gmine and its callers compute with.
test_no_mmx_register_is_used() {
    [[ $(uname -m) == x86_64 ]] || skip "only x86-64 has them"
    install_copy
    exits 0 objdump --disassemble --no-show-raw-insn "$libraries/libgmine.so" prefix/bin/gmine
    equals "$(grep '%mm[0-7]' out)" ""
}

run_tests
