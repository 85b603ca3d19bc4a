# shellcheck shell=sh
# rejoin DIRECTORY [FLAG]...: discards a member's data. With etcd's flags for joining, it leaves a new log in its place.
data=$1
shift
if [ $# = 0 ]; then
  rm -rf "$data/member" "$data/member_id"
  exit
fi

# The member's own container may start at any time, so the log is begun elsewhere, on no port that it needs, and then moved.
fresh=$data/.dbops-rejoin
mkdir -p "$data" && chmod 700 "$data" 2>/dev/null
# The old store goes first, to make room. The old log stays, or that container could found a cluster meanwhile.
rm -rf "$fresh" "$data/member/snap" && mkdir -m 700 "$fresh" || exit 1
etcd "$@" --data-dir="$fresh" --initial-cluster-state=existing \
  --listen-peer-urls=http://127.0.0.1:0 --listen-client-urls=http://127.0.0.1:0 --advertise-client-urls=http://127.0.0.1:0 &
etcd=$!
until [ -d "$fresh/member/wal" ]; do
  kill -0 $etcd 2>/dev/null || exit 1
  sleep 1
done
kill -9 $etcd
wait $etcd
rm -rf "$data/member" && mv "$fresh/member" "$data/member" && rm -rf "$fresh"
