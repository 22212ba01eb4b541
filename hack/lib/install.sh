# Installs the loaded tool into the cache. Sourced by hack/env.
# shellcheck shell=bash disable=SC2154

# Each attempt fills a folder of its own, and the link $1 appears only once that is complete. So an interrupted run
# leaves nothing that looks installed, and concurrent runs need no lock. Conda's folders cannot be renamed into place.
install_tool() {
  local link=$1 attempt
  mkdir -p "$cache/store" "$cache/tools" || die "cannot write to $cache; set YURT_CACHE_DIR to another folder"
  attempt=$(mktemp -d "$cache/store/$tool-$release.XXXXXX")
  trap '[[ $link -ef $attempt/files ]] || rm -rf "$attempt"' EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM

  if ! install_from_conda "$attempt/files"; then
    rm -rf "$attempt/files"
    mkdir -p "$attempt/files/bin"
    say "downloading $tool $release"
    "download_$tool" "$attempt/files"
    is_complete "$attempt/files" || die "the download of $tool $release does not run on this machine"
  fi

  if [[ -L $link ]] && ! is_complete "$link"; then rm -f "$link"; fi
  ln -sn "$attempt/files" "$link" 2>/dev/null || rm -rf "$attempt"
  trap - EXIT INT TERM
}

# The version is the one asked for, and conda-forge's Prometheus cannot tell its own.
is_complete() {
  local program
  for program in $programs; do
    [[ -n $(ask_version "$1/bin/$program") ]] || return 1
  done
}

install_from_conda() {
  local conda output
  [[ $conda_spec != - ]] || return 1
  conda=$(type -P micromamba || type -P mamba || type -P conda) || return 1
  say "installing $conda_spec from conda-forge"
  if output=$(MAMBA_REGISTER_ENVS=false CONDA_REGISTER_ENVS=false "$conda" create --yes --quiet --prefix "$1" \
    --override-channels --channel conda-forge "$conda_spec" 2>&1 </dev/null) && is_complete "$1"; then
    return 0
  fi
  say "${conda##*/} could not provide $conda_spec${output:+:}"
  [[ -z $output ]] || tail -n 10 <<<"$output" >&2
  return 1
}
