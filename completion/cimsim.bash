# Completion of cimsim in bash. It needs the bash-completion package, and asks cimsim what to offer.
# shellcheck shell=bash

_cimsim() {
  # shellcheck disable=SC2034  # _init_completion sets all four
  local cur prev words cword answer
  _init_completion -n =: || return
  mapfile -t answer < <("${words[0]/#\~/$HOME}" --complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
  # Bash replaces only what follows the last "=".
  cur=${cur##*=}
  case ${answer[0]-} in
    files) _filedir ;;
    folders) _filedir -d ;;
  esac
  answer=("${answer[@]:1}")
  COMPREPLY+=("${answer[@]%%$'\t'*}")
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

complete -F _cimsim cimsim
