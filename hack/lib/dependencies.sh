# Keeps node_modules in step with the lockfile. Sourced by hack/env.
# shellcheck shell=bash disable=SC2154

manifest_checksum() (
  cd "$root" || exit
  shopt -s nullglob
  cat pnpm-lock.yaml pnpm-workspace.yaml package.json hack/package.json \
    cmd/*/package.json packages/*/package.json packages/controllers/*/package.json | cksum
)

# The lock is a link to its holder's process id, because macOS has no flock.
acquire_lock() {
  local holder waited=0
  until ln -sn "$$" "$1" 2>/dev/null; do
    if holder=$(readlink "$1") && ! kill -0 "$holder" 2>/dev/null; then
      rm -f "$1"
    else
      ((waited > 0)) || say "waiting for another installation of the dependencies"
      sleep 1
    fi
    ((++waited < 600)) || die "cannot take $1; remove it if no installation is running"
  done
}

install_dependencies() {
  local stamp=$root/node_modules/.installed lock=$root/.install.lock checksum
  checksum=$(manifest_checksum)
  is_installed() { [[ -f $stamp && $(<"$stamp") == "$checksum" ]]; }
  if is_installed; then return 0; fi

  [[ -w $root ]] || die "cannot install the dependencies: $root is not writable"
  acquire_lock "$lock"
  trap 'rm -f "$lock"' EXIT
  if ! is_installed; then
    say "installing the workspace's dependencies"
    rm -f "$stamp"
    (cd "$root" && CI=true pnpm install --frozen-lockfile >&2 </dev/null) ||
      die "the dependencies could not be installed; after editing a package.json, run: hack/env pnpm install"
    echo "$checksum" >"$stamp"
  fi
  rm -f "$lock"
  trap - EXIT
}
