# Bash completion for cloudsieve. It reads the program's own --help, so it knows every flag. Where it offers nothing,
# the shell completes file names.
_cloudsieve() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} help commands words=
  help=$("$1" --help 2>/dev/null) || return
  commands=$(sed -n '/^SUBCOMMANDS/,/^$/s/^  \([a-z]\+\).*/\1/p' <<<"$help")
  if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
    help=$("$1" "${COMP_WORDS[1]}" --help)
  fi

  if [[ $current == -* ]]; then
    words=$(sed -n 's/^ \{2,10\}\(-[a-z], *\)\?\(--[a-z-]\+\).*/\2/p' <<<"$help")
    # The look's switches, which take no value, have a --no- form that the help does not list.
    words+=" $(sed -n '/^LOOK/,/^$/{/--no-/!s/^ \{2,10\}--\([a-z-]\+\)\(  .*\)\?$/--no-\1/p}' <<<"$help")"
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    words=$(sed -n "s/^ *$previous \(TEXT:{\)\?\([a-z-]\+[|,][a-z.|,-]\+\)[} ].*/\2/p" <<<"$help" | tr '|,' '  ')
  elif ((COMP_CWORD == 1)) && [[ $current != */* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$current" && compgen -f -- "$current")
    compopt -o filenames 2>/dev/null
    return 0
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _cloudsieve cloudsieve
