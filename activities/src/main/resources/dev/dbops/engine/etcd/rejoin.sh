# shellcheck shell=sh
# rejoin DIRECTORY [FLAG]...: deletes an etcd member's data. If FLAGs for joining a cluster are given, also creates a new WAL.
# Only files with etcd's own names are deleted, and no other directory is entered.
data=$1
shift
snap=$data/member/snap wal=$data/member/wal

discard() {
  for file; do [ ! -f "$file" ] || rm -f -- "$file" || exit; done
}

discard_store() {
  discard "$snap/db" "$snap"/db.tmp* "$snap"/[0-9a-f]*-[0-9a-f]*.snap "$snap"/[0-9a-f]*-[0-9a-f]*.snap.broken "$snap"/[0-9a-f]*.snap.db
}

if [ $# = 0 ]; then
  discard_store
  discard "$wal"/[0-9a-f]*-[0-9a-f]*.wal "$wal"/[0-9a-f]*-[0-9a-f]*.wal.broken "$wal"/[01].tmp "$data/member_id"
  rmdir "$snap" "$wal" "$data/member" 2>/dev/null
  exit 0
fi

# The pod's main etcd container may restart at any time, so create the new WAL in another directory, on free ports, and then move it.
fresh=$data/.dbops-rejoin
mkdir -p "$data" && chmod 700 "$data" 2>/dev/null
# Delete the old database first, to free space. Keep the old WAL for now: without it, a restarting etcd could bootstrap a new cluster.
discard_store
rm -rf "$fresh" && mkdir -m 700 "$fresh" || exit 1
etcd "$@" --data-dir="$fresh" --initial-cluster-state=existing \
  --listen-peer-urls=http://127.0.0.1:0 --listen-client-urls=http://127.0.0.1:0 --advertise-client-urls=http://127.0.0.1:0 &
etcd=$! waited=0
until [ -d "$fresh/member/wal" ]; do
  [ $((waited += 1)) -le 120 ] || kill -9 $etcd
  kill -0 $etcd 2>/dev/null || exit 1
  sleep 1
done
kill -9 $etcd
wait $etcd
first=0000000000000000-0000000000000000.wal
(umask 077 && mkdir -p "$snap" "$wal") && mv -f "$fresh/member/wal/$first" "$wal/$first" || exit 1
for segment in "$wal"/[0-9a-f]*-[0-9a-f]*.wal; do [ "$segment" = "$wal/$first" ] || discard "$segment"; done
discard_store
mv "$fresh/member/snap/db" "$snap/db" && rm -rf "$fresh"
