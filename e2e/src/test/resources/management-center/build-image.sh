#!/usr/bin/env bash
# build-image.sh LAB: makes the stand-in and loads it into the running lab, under the names that the samples use.
set -euo pipefail
lab=$1 here=$(dirname "$0") scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/root home=$scratch/root/opt/hazelcast/management-center
install -D /bin/busybox "$root/bin/busybox"
chroot "$root" /bin/busybox --install -s /bin
install -D "$here/start.sh" "$home/bin/start.sh"
install "$here/tool.sh" "$home/bin/hz-mc"
install "$here/tool.sh" "$home/bin/mc-conf.sh"
tar -C "$root" -cf "$scratch/root.tar" .
# Kept out of the lab's cache, so that a later `lab up` does not bring back an outdated one.
LAB_CACHE=$scratch "$lab" image "$scratch/root.tar" stand-in '["/opt/hazelcast/management-center/bin/start.sh"]' \
  docker.io/hazelcast/management-center:5.4.1 docker.io/hazelcast/management-center:5.4.0
"$lab" load "$scratch/stand-in.tar"
