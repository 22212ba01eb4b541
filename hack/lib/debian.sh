# Unpacks what a node needs into the cache. Installing it would start services. Sourced by hack/test-node.
# shellcheck shell=bash disable=SC2154

DEBIAN_PACKAGES=(
  containerd runc libseccomp2 containernetworking-plugins busybox-static catatonit prometheus
  iptables libip4tc2 libip6tc2 libxtables12 libmnl0 libnftnl11 libnetfilter-conntrack3 libnfnetlink0
)

# Sets `packages` to the root of the unpacked files.
unpack_debian_packages() {
  local cache=${YURT_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/yurt-manager} work=$scratch/apt sum file
  sum=$(cat /etc/os-release - <<<"${DEBIAN_PACKAGES[*]}" | cksum)
  packages=$(realpath -m -- "$cache/debian/${sum%% *}")
  [[ ! -e $packages/complete ]] || return 0

  say "unpacking ${DEBIAN_PACKAGES[*]}"
  mkdir -p "$work/lists/partial" "$packages"
  # Lists of its own, so that the machine's are neither needed nor changed.
  local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o APT::Sandbox::User=root)
  (cd "$work" && "${apt[@]}" update && "${apt[@]}" download "${DEBIAN_PACKAGES[@]}") ||
    die 'apt-get could not download the packages'
  for file in "$work"/*.deb; do dpkg-deb --extract "$file" "$packages"; done
  # The links that the package's install script would make.
  for file in ip{,6}tables{,-save,-restore}; do ln -sf xtables-nft-multi "$packages/usr/sbin/$file"; done
  # It is in /bin up to Debian 12.
  [[ -e $packages/usr/bin/busybox ]] || ln -s ../../bin/busybox "$packages/usr/bin/"
  # That package is here for promtool. The server is the pinned one.
  rm "$packages/usr/bin/prometheus"
  touch "$packages/complete"
}
