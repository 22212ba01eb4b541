# Where each project publishes its releases. download_TOOL fills $1/bin. Sourced by hack/env.
# shellcheck shell=bash disable=SC2154

# Sets os and arch as Go spells them.
detect_platform() {
  case $(uname -s)/$(uname -m) in
    Linux/x86_64) os=linux arch=amd64 ;;
    Linux/aarch64 | Linux/arm64) os=linux arch=arm64 ;;
    Darwin/x86_64) os=darwin arch=amd64 ;;
    Darwin/arm64) os=darwin arch=arm64 ;;
    *) die "no download of $tool is known for $(uname -s) on $(uname -m); put $programs $release on PATH" ;;
  esac
}

fetch() {
  local url=${YURT_DOWNLOAD_MIRROR:-https:/}/$1
  if type -P curl >/dev/null; then
    curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 --speed-limit 1024 --speed-time 60 \
      --output "$2" "$url"
  elif type -P wget >/dev/null; then
    wget --quiet --tries 3 --timeout 60 --output-document "$2" "$url"
  else
    die "downloading $tool needs curl or wget"
  fi || die "cannot download $url; put $programs $release on PATH instead"
}

sha256_of() {
  if type -P sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

# Saves $1/$2 as $4. $1/$3 holds either its bare checksum, or lines of checksum and file name.
fetch_verified() {
  local base=$1 name=$2 sums=$3 file=$4 expected actual
  fetch "$base/$sums" "$file.sums"
  expected=$(awk -v name="$name" 'NF == 1 || $2 == name || $2 == "*" name { print $1; exit }' "$file.sums")
  rm "$file.sums"
  [[ -n $expected ]] || die "$base/$sums has no checksum for $name"
  fetch "$base/$name" "$file"
  actual=$(sha256_of "$file")
  [[ $actual == "$expected" ]] || die "$name has SHA-256 $actual, but its published checksum is $expected"
}

# Like fetch_verified, but unpacks the archive's one top folder into $4. macOS's tar also reads zip files.
fetch_archive() {
  fetch_verified "$1" "$2" "$3" "$4/archive"
  tar -xf "$4/archive" -C "$4" --strip-components 1 --no-same-owner
  rm "$4/archive"
}

download_node() {
  detect_platform
  fetch_archive "nodejs.org/dist/v$release" "node-v$release-$os-${arch/amd64/x64}.tar.gz" SHASUMS256.txt "$1"
}

# pnpm's releases are npm packages, which npm checks against the registry's checksums.
download_pnpm() {
  npm install --global --prefix "$1" --no-audit --no-fund --no-update-notifier --loglevel error "pnpm@$release" \
    >/dev/null </dev/null || die "npm could not install pnpm@$release"
}

download_kubernetes() {
  local program
  detect_platform
  if [[ $os != linux && $tool != kubectl ]]; then
    die "Kubernetes publishes $programs for Linux only; install micromamba to try conda-forge's builds," \
      "or put your own $release on PATH"
  fi
  for program in $programs; do
    fetch_verified "dl.k8s.io/release/v$release/bin/$os/$arch" "$program" "$program.sha256" "$1/bin/$program"
    chmod +x "$1/bin/$program"
  done
}

download_kubelet() { download_kubernetes "$1"; }
download_kubectl() { download_kubernetes "$1"; }

download_etcd() {
  local extension=tar.gz
  detect_platform
  if [[ $os == darwin ]]; then extension=zip; fi
  fetch_archive "github.com/etcd-io/etcd/releases/download/v$release" "etcd-v$release-$os-$arch.$extension" \
    SHA256SUMS "$1/bin"
}

download_helm() {
  detect_platform
  local name=helm-v$release-$os-$arch.tar.gz
  fetch_archive get.helm.sh "$name" "$name.sha256sum" "$1/bin"
}

download_prometheus() {
  detect_platform
  fetch_archive "github.com/prometheus/prometheus/releases/download/v$release" "prometheus-$release.$os-$arch.tar.gz" \
    sha256sums.txt "$1/bin"
}
