# Waits for the Redis replica to reach the replication offset $offset, and exits the script after a few seconds if not. Runs after login.sh.
tries=0
until
  reached=$(call 127.0.0.1 "${port?}" INFO replication | sed -n 's/^slave_repl_offset:\([0-9]*\).*/\1/p')
  [ "${reached:-0}" -ge "${offset?}" ]
do
  [ $((tries += 1)) -le 30 ] || exit 0
  sleep 0.1
done
