# shellcheck shell=sh disable=SC2154 # the caller sets slot
# Drops a standby's replication slot. The standby reconnects whenever its WAL sender ends, so this may take a few tries.
tries=0
until sql postgres -c "select pg_terminate_backend(active_pid) from pg_replication_slots where slot_name = '$slot'" \
  -c "select pg_sleep(0.02 * $tries)" -c "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = '$slot'"; do
  [ $((tries += 1)) -lt 10 ] || exit 1
done
echo "dropped $slot"
