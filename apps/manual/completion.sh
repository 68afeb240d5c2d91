# shellcheck shell=bash
# Completion of gmine's commands, flags and values.
#
# The build adds `_gmine_words KEY`, which prints what may follow "", "COMMAND", or "COMMAND NAME" for a flag or
# setting that takes a value, and fails for any other key. The word FILE stands for the names of files.

_gmine() {
    local command=${COMP_WORDS[1]} position=$COMP_CWORD typed=${COMP_WORDS[COMP_CWORD]} words
    # bash makes three words of NAME=VALUE.
    if [[ $typed == = ]]; then
        typed=
    elif [[ ${COMP_WORDS[position - 1]} == = ]]; then
        position=$((position - 1))
    fi
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        words=$(_gmine_words "")
    elif ! words=$(_gmine_words "$command ${COMP_WORDS[position - 1]}"); then
        words=$(_gmine_words "$command")
        [[ $typed == -* ]] && words=${words#FILE}
    fi
    COMPREPLY=()
    if [[ $words == FILE* ]]; then
        compopt -o default
    else
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
        [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
    fi
}

complete -F _gmine gmine gmine-mpi
