# mongosh BYTES LIMIT: runs the first BYTES of stdin as a mongosh script, which may read the rest. LIMIT is the container's memory limit
# in KiB, or 0. Reaching the limit would OOM-kill mongod too, so mongosh starts only if it fits, and is killed if memory runs low.
program=$(command -v mongosh) || exit 127
limit=$2 need=229376 margin=49152
[ "$(head -c 2 "$program" 2>/dev/null)" != '#!' ] || need=327680 # the npm build has no startup snapshot, and needs more memory
script=$(dd bs=1 count="$1" 2>/dev/null)

# Measures memory in KiB, excluding the page cache. Sets $server to mongod's use, $held to all processes' use,
# and $promised to the expected total once the mongosh processes that dbops started earlier reach their full size.
measure() {
  server=0 held=0 promised=0
  for process in /proc/[0-9]*; do
    name='' parent=0 parent_name='' group='' resident=0
    read -r group <"$process/cgroup"
    [ "$group" = "$own_group" ] || continue
    while read -r field value _; do
      case $field in
        Name:) name=$value ;;
        PPid:) parent=$value ;;
        RssAnon:) resident=$value ;;
        RssShmem:) resident=$((resident + value)); break ;;
      esac
    done <"$process/status"
    read -r parent_name <"/proc/$parent/comm"
    held=$((held + resident))
    case $name in mongod | mongos) server=$((server + resident)) ;; esac
    if [ "$name" = dbops-mongosh ] && [ "${process##*/}" -lt $$ ]; then
      promised=$((promised + need))
    elif [ "$parent_name" != dbops-mongosh ] || [ "$parent" -gt $$ ]; then
      promised=$((promised + resident))
    fi
  done
} 2>/dev/null

own_group=''
{
  printf dbops-mongosh >/proc/self/comm
  echo 1000 >/proc/self/oom_score_adj
  read -r own_group </proc/self/cgroup
} 2>/dev/null
if [ "$limit" -gt 0 ]; then
  export NODE_OPTIONS=--max-old-space-size=160
  for try in 1 2 3 4 5 6; do # retry, because a readiness probe's mongosh may be using the memory briefly
    measure
    if [ $((server + need)) -gt "$limit" ]; then
      echo "dbops: its memory limit leaves $(((limit - server) / 1024)) MiB beside the server, and mongosh needs $((need / 1024))" >&2
      exit 75
    fi
    [ $((promised + need)) -gt "$limit" ] || break
    [ "$try" -lt 6 ] || { echo 'dbops: the container is too close to its memory limit to start another mongosh right now' >&2; exit 76; }
    sleep 1
  done
fi

# Use a temporary home, so that mongosh loads no rc file or snippet, writes no log among the data, and sends no telemetry.
HOME=/nonexistent
if home=$(mktemp -d 2>/dev/null || mktemp -d /dev/shm/dbops.XXXXXX 2>/dev/null); then
  trap 'rm -rf "$home"' EXIT
  mkdir -p "$home/.mongodb/mongosh"
  echo '{"enableTelemetry":false,"disableLogging":true,"snippetAutoload":false}' >"$home/.mongodb/mongosh/config"
  HOME=$home
fi
export HOME
exec 3<&0
mongosh --nodb --quiet --norc --eval "$script" <&3 &
client=$!
while [ "$limit" -gt 0 ] && kill -0 "$client" 2>/dev/null; do
  measure
  if [ $((held + margin)) -gt "$limit" ]; then
    kill -9 "$client"
    echo 'dbops: mongosh was killed, because the container came close to its memory limit' >&2
  fi
  sleep 0.3 2>/dev/null || sleep 1
done
wait "$client"
