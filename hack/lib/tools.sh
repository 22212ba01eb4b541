# Finds each tool of hack/tools.txt and puts it on PATH. Sourced by hack/env.
# shellcheck shell=bash disable=SC2154,SC2034

tool_names() {
  local name rest
  while read -r name rest; do
    [[ -z $name || $name == \#* ]] || printf '%s ' "$name"
  done <"$root/hack/tools.txt"
}

# Sets tool, release, fits, conda_spec and programs from the row named $1.
load_tool() {
  while read -r tool release fits conda_spec programs; do
    [[ $tool == "$1" ]] || continue
    if [[ $tool == pnpm && $(<"$root/package.json") =~ \"pnpm@([0-9.]+) ]]; then release=${BASH_REMATCH[1]}; fi
    return 0
  done <"$root/hack/tools.txt"
  die "there is no tool named \"$1\"; hack/tools.txt has: $(tool_names)"
}

# Prints nothing if the program does not run.
ask_version() {
  local arguments=(--version) output pattern='(^|[[:space:]v])([0-9]+\.[0-9]+\.[0-9]+)'
  case ${1##*/} in
    kubectl) arguments=(version --client) ;;
    helm) arguments=(version --short) ;;
  esac
  # Version managers choose by folder.
  output=$(cd "$root" && "$1" "${arguments[@]}" 2>&1 </dev/null) || return 0
  if [[ $output =~ $pattern ]]; then echo "${BASH_REMATCH[2]}"; else echo unknown; fi
}

# Starting a large Go program takes a tenth of a second, so its answer is kept until the file changes.
has_fitting_version() {
  local file=$1 version='' note=$cache/versions/${1//\//%}
  [[ -f $file && -x $file ]] || return 1
  if [[ $tool == node || $file != /* || ${#file} -gt 240 ]]; then
    version=$(ask_version "$file")
  elif [[ -f $note && ! $note -nt $file && ! $note -ot $file ]]; then
    read -r version <"$note"
  else
    version=$(ask_version "$file")
    if [[ -n $version ]]; then
      mkdir -p "$cache/versions"
      echo "$version" >"$note.$$" && touch -r "$file" "$note.$$" && mv -f "$note.$$" "$note"
    fi
  fi
  [[ $version =~ ^$fits ]]
}

# Adds to `links` the programs of the loaded tool that PATH does not already lead to.
resolve_tool() {
  local program installed=$cache/tools/$tool-$release
  for program in $programs; do
    if [[ -n ${KUBEBUILDER_ASSETS-} ]] && has_fitting_version "$KUBEBUILDER_ASSETS/$program"; then
      links+=("$(CDPATH='' cd -- "$KUBEBUILDER_ASSETS" && pwd)/$program")
    elif ! has_fitting_version "$(type -P "$program" || true)"; then
      [[ -x $installed/bin/$program ]] || install_tool "$installed"
      links+=("$installed/bin/$program")
      if [[ $program == node ]]; then links+=("$installed/bin/npm" "$installed/bin/npx"); fi
    fi
  done
}

# Links rather than whole folders go on PATH, so that a tool's neighbours shadow nothing.
put_links_on_path() {
  ((${#links[@]} > 0)) || return 0
  local sum folder target
  sum=$(printf '%s\n' "${links[@]}" | cksum)
  folder=$cache/bin/${sum%%[!0-9]*}
  for target in "${links[@]}"; do
    [[ -L $folder/${target##*/} ]] && continue
    mkdir -p "$folder"
    ln -s "$target" "$folder/" 2>/dev/null || [[ -L $folder/${target##*/} ]] || die "cannot write to $folder"
  done
  export PATH=$folder:$PATH
  links=()
}

provide_tools() {
  local name links=()
  for name in $1; do load_tool "$name"; done
  for name in $1; do
    load_tool "$name"
    resolve_tool
    # pnpm is installed by npm, which needs this Node.
    if [[ $name == node ]]; then put_links_on_path; fi
  done
  put_links_on_path
}
