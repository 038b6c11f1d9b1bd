# shellcheck shell=bash
# Completion for the Papillon command that this file is named after. The command itself answers.

_papillon_complete() {
    local line=${COMP_LINE:0:COMP_POINT} words prefix word
    read -ra words <<<"$line"
    [[ $line != *[[:space:]] ]] || words+=("")
    # Readline replaces only $2, which follows the word's last colon or equals sign.
    prefix=${words[${#words[@]} - 1]%"$2"}
    COMPREPLY=()
    while IFS= read -r word; do
        COMPREPLY+=("${word:${#prefix}}")
    done < <("${1/#\~/$HOME}" --print-completions "${words[@]:1}" 2>/dev/null)
}

complete -o default -F _papillon_complete "${BASH_SOURCE[0]##*/}"
