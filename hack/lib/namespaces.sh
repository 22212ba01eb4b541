#!/usr/bin/env bash
# Builds the machine that the node sees, and runs a command in it. Started by hack/test-node.
# Each stage enters more namespaces and becomes the next: namespaces.sh STAGE COMMAND…
set -euo pipefail
scratch=${YURT_NODE_SCRATCH:?only hack/test-node may start this} packages=$YURT_NODE_PACKAGES

# A user namespace cannot unmount what it inherits, and the kubelet must not find the machine's cgroups.
shed() {
  local hierarchies
  hierarchies=$(findmnt --raw --noheadings --types cgroup,cgroup2 --output FSTYPE,TARGET,FS-OPTIONS)
  grep ' /sys/fs/cgroup/' <<<"$hierarchies" >"$scratch/hierarchies"
  umount --recursive /sys/fs/cgroup
  exec unshare --user "$0" isolate "$@"
}

isolate() {
  until [[ -n $(</proc/self/uid_map) ]]; do
    ((SECONDS < 30)) || exit 1
    sleep 0.05
  done
  exec setpriv --pdeathsig KILL \
    unshare --net --mount --pid --uts --ipc --cgroup --fork --kill-child --mount-proc "$0" boot "$@"
}

boot() {
  (($$ == 1))
  mount_kernel_files
  mount_disks
  # These are new peer groups, so nothing spreads to the machine.
  mount --make-rshared /

  local libraries=("$packages"/{usr/,}lib/"$(uname -m)"-linux-gnu)
  export PATH=$packages/usr/sbin:$packages/usr/bin:$PATH TMPDIR=$scratch/tmp HOME=$scratch/home
  export LD_LIBRARY_PATH=${libraries[0]}:${libraries[1]} XTABLES_LIBDIR=${libraries[0]}/xtables
  unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY KUBECONFIG KUBERNETES_SERVICE_HOST
  busybox hostname yurt-node
  busybox ip link set lo up
  exec catatonit -- "$@"
}

mount_kernel_files() {
  local type target options
  mount -t sysfs -o ro sysfs /sys
  mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
  while read -r type target options; do
    [[ $type == cgroup ]] || options=rw
    mkdir "$target"
    mount -t "$type" -o "${options/,release_agent=*,name=/,name=}" "$type" "$target"
  done <"$scratch/hierarchies"

  # The kubelet would set vm.overcommit_memory and kernel.panic for the whole machine. `net` is this namespace's own.
  mount --bind /proc/sys /proc/sys
  mount --bind /proc/sys/net /proc/sys/net
  mount -o remount,bind,ro /proc/sys
}

mount_disks() {
  local folder
  for folder in "$scratch" "$PWD"; do mount --rbind "$folder" "$folder"; done
  cd "$PWD"
  mkdir "$scratch"/{lib,log,tmp,home}
  for folder in lib log; do mount --bind "$scratch/$folder" "/var/$folder"; done
  mount -t tmpfs tmpfs /run
  # So that no default path or hostPath volume leaves a folder behind.
  mount -o remount,bind,ro /
}

case $1 in shed | isolate | boot) "$@" ;; *) exit 2 ;; esac
