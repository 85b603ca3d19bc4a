# Waits until the replica on this port has the primary's stream up to this offset, and ends the script if it has not within
# a few seconds. It runs after login.sh. Given: offset.
tries=0
until
  reached=$(call 127.0.0.1 "${port?}" INFO replication | sed -n 's/^slave_repl_offset:\([0-9]*\).*/\1/p')
  [ "${reached:-0}" -ge "${offset?}" ]
do
  [ $((tries += 1)) -le 30 ] || exit 0
  sleep 0.1
done
