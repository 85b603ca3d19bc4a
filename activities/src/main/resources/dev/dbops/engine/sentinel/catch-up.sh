# Waits for the replica to reach $offset, and exits the script if it does not within a few seconds. Runs after login.sh.
tries=0
until
  reached=$(call 127.0.0.1 "${port?}" INFO replication | sed -n 's/^slave_repl_offset:\([0-9]*\).*/\1/p')
  [ "${reached:-0}" -ge "${offset?}" ]
do
  [ $((tries += 1)) -le 30 ] || exit 0
  sleep 0.1
done
