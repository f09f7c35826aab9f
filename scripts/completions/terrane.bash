# Completion for Terrane's tools in bash. Keys and their values come from the tool's own -P.
# shellcheck shell=bash

_terrane_keys() {
    "$1" -P 2>/dev/null | sed -n 's/^#\{0,1\}\([a-z_.]*\) =.*/\1=/p' | sort -u
}

# The words that a key allows stand in brackets on the line above it.
_terrane_choices() {
    "$1" -P 2>/dev/null | grep -B 1 -E "^#?$2 =" | sed -n 's/^# .*[( ]\([a-z0-9_]*\(|[a-z0-9_]*\)\{1,\}\).*)$/\1/p' | tr '|' ' '
}

_terrane() {
    local tool=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
    if [ "$word" = = ]; then
        words=$(_terrane_choices "$tool" "$before") word=
    elif [ "$before" = = ]; then
        words=$(_terrane_choices "$tool" "${COMP_WORDS[COMP_CWORD - 2]}")
    elif [ "$before" = -p ]; then
        words=$(_terrane_keys "$tool")
        compopt -o nospace 2>/dev/null || true
    elif [ "$before" = -t ]; then
        words=$(_terrane_choices "$tool" type)
    elif [[ $word == -* ]]; then
        words=$("$tool" -h | sed -n 's/^  \(-.\) .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _terrane tgen terode tclip tgrow tscatter tburn tcalc tconv trender tinfo tfarm
