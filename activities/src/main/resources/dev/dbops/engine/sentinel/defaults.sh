# Prints Redis' defaults, from a short-lived server with no configuration, no TCP port and a temporary directory.
# Runs after login.sh. The caller sets $program to redis-server or valkey-server.
trial=$(mktemp -d /dev/shm/dbops.XXXXXX 2>/dev/null || mktemp -d) || exit 1
trap 'kill "$server" 2>/dev/null; wait; rm -rf "$trial"' EXIT
${patience?} "${program?}" --port 0 --unixsocket "$trial/socket" --dir "$trial" >/dev/null 2>&1 &
server=$! tries=0
until [ -S "$trial/socket" ] && $patience "${cli?}" -s "$trial/socket" --csv CONFIG GET '*' 2>/dev/null; do
  kill -0 "$server" 2>/dev/null || exit 1
  [ $((tries += 1)) -le 50 ] || exit 1
  sleep 0.1
done
