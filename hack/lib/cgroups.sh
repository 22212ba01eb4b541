# One cgroup below the caller's own in each hierarchy, so that the caller's limits hold. Sourced by hack/test-node.
# shellcheck shell=bash

has_cgroup_v1() {
  [[ -e /sys/fs/cgroup/memory/cgroup.procs ]] && grep -q '^[0-9]*:memory:' /proc/self/cgroup
}

# Adds the folders to `cgroups`.
create_cgroups() {
  local hierarchy own parent setting
  while IFS=: read -r _ hierarchy own; do
    hierarchy=${hierarchy#name=}
    parent=/sys/fs/cgroup/${hierarchy:-unified}${own%/}
    [[ -n $hierarchy || -d $parent ]] || continue
    cgroups+=("$parent/$1")
    mkdir "$parent/$1" || die "it needs to make cgroups in $parent"
    # A new cpuset is empty, and takes no process.
    if [[ $hierarchy == cpuset ]]; then
      for setting in cpuset.cpus cpuset.mems; do cat "$parent/$setting" >"$parent/$1/$setting"; done
    fi
  done <<<"$(</proc/self/cgroup)"
}

join_cgroups() {
  local cgroup
  for cgroup in "${cgroups[@]}"; do echo "$BASHPID" >"$cgroup/cgroup.procs"; done
}

# A cgroup is busy until its last process has gone, so this also waits for them.
remove_cgroups() {
  local cgroup deadline=$((SECONDS + 60))
  for cgroup in "${cgroups[@]}"; do
    while [[ -d $cgroup ]] && ! find "$cgroup" -depth -type d -delete 2>/dev/null; do
      if ((SECONDS > deadline)); then
        say "$cgroup still has processes"
        return 1
      fi
      sleep 0.1
    done
  done
}
