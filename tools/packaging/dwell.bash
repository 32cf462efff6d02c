# shellcheck shell=bash
# Completes dwell's commands and options, which it reads from --help.

_dwell() {
    local word=${COMP_WORDS[COMP_CWORD]} tool=${COMP_WORDS[0]} choices=
    if [ "$COMP_CWORD" = 1 ]; then
        choices=$("$tool" --help | sed -n '/^To start/q; s/^  \([a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$tool" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o bashdefault -o default -F _dwell dwell
