# bash completion for clinfo. The lists come from the program, so they match its version.
# shellcheck shell=bash

_clinfo() {
    local program=${COMP_WORDS[0]} current=${COMP_WORDS[COMP_CWORD]}
    local options kind option_kind name index=$((COMP_CWORD - 1))
    local word
    for ((word = 1; word < COMP_CWORD; word++)); do
        [[ ${COMP_WORDS[word]} == -- ]] || continue
        if ((word + 1 == COMP_CWORD)); then
            mapfile -t COMPREPLY < <(compgen -c -- "$current")
        else
            mapfile -t COMPREPLY < <(compgen -f -- "$current")
        fi
        return
    done
    options=$("$program" --complete options 2>/dev/null) || return
    [[ ${COMP_WORDS[index]} == @ ]] && index=$((index - 1))
    # bash splits words at = < and >, so a condition's option may be some way back.
    while ((index > 1)) && [[ ${COMP_WORDS[index]} == [=\<\>]* ]]; do
        [[ ${COMP_WORDS[index - 1]} == -* ]] && index=$((index - 1)) || index=$((index - 2))
    done
    while IFS=$'\t' read -r name option_kind _; do
        [[ $name == "${COMP_WORDS[index]}" ]] && kind=$option_kind
    done <<<"$options"

    # bash may have split @FILE after the @, which it then still takes for a part of the word.
    if [[ ${kind:-} == conditions && ($current == @* || ${COMP_WORDS[COMP_CWORD - 1]} == *@) ]]; then
        mapfile -t COMPREPLY < <(compgen -P @ -f -- "${current#@}")
        if [[ ${#COMPREPLY[@]} == 1 && -d ${COMPREPLY[0]#@} ]]; then
            COMPREPLY[0]+=/
            compopt -o nospace
        fi
        return
    fi

    case ${kind:-none} in
    text) COMPREPLY=() ;;
    file) mapfile -t COMPREPLY < <(compgen -f -- "$current") ;;
    user) mapfile -t COMPREPLY < <(compgen -u -- "$current") ;;
    pid) mapfile -t COMPREPLY < <(compgen -W "$(ps -A -o pid=)" -- "$current") ;;
    properties | conditions | ignorables | queries)
        local last=${current##*[,\'\" !|]}
        local before=${current%"$last"}
        mapfile -t COMPREPLY < <(compgen -P "${before#[\'\"]}" -W "$("$program" --complete "$kind")" -- "$last")
        ;;
    *)
        if [[ $current == -* || (-z $current && ! " ${COMP_WORDS[*]} " =~ \ --(compare|diff)\ ) ]]; then
            mapfile -t COMPREPLY < <(compgen -W "$(cut -f1 <<<"$options")" -- "$current")
        else
            mapfile -t COMPREPLY < <(compgen -f -- "$current")
        fi
        ;;
    esac
}

complete -o filenames -F _clinfo clinfo
