# Unpacks Debian packages into the cache, where installing them would start services. The caller defines `say` and `die`.
# shellcheck shell=bash

# Older releases have promtool only in the server's package.
PROMTOOL_PACKAGE=promtool
if grep -Eqs '^VERSION_CODENAME=(bullseye|bookworm|focal|jammy)$' /etc/os-release; then PROMTOOL_PACKAGE=prometheus; fi

# unpack_debian_packages PACKAGE…
# Sets `packages` to the root of the unpacked files. Dependencies are not fetched.
unpack_debian_packages() {
  local cache=${YURT_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/yurt-manager} work sum file
  sum=$(cat /etc/os-release - <<<"$*" | cksum)
  packages=$(realpath -m -- "$cache/debian/${sum%% *}")
  [[ ! -e $packages/complete ]] || return 0

  say "unpacking $*"
  work=$packages/apt
  rm -rf -- "$work"
  mkdir -p "$work/lists/partial"
  # Lists of its own, so that the machine's are neither needed nor changed.
  local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o APT::Sandbox::User=root)
  (cd "$work" && "${apt[@]}" update && "${apt[@]}" download "$@") || die 'apt-get could not download the packages'
  for file in "$work"/*.deb; do dpkg-deb --extract "$file" "$packages"; done
  # Only promtool is wanted of that package. The server is the pinned one.
  rm -rf -- "$work" "$packages/usr/bin/prometheus"
  touch "$packages/complete"
}
