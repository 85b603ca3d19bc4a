# shellcheck shell=sh disable=SC2154 # data comes from server.sh, work and run from session.sh, and the rest from the caller
# Drops the migration's slots once they keep more WAL than the limit, or than the volume still has room for. It runs in the pod, so
# the bound holds while no worker does.

# A cleanup first takes this login away, so a guard that is started late does not outlive it.
paired="exists (select from pg_roles where rolname = 'dbops_migrate' and rolcanlogin)"

guard_wal() {
  export PGAPPNAME=dbops-migrate-wal-guard
  while read -r limit <"$work/max-wal-kib"; do
    free=$(df -Pk "$data/pg_wal" | awk 'NR == 2 { print $4 }')
    kept=$(run postgres "select case when not $paired then -1 else coalesce(max(
        case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_lsn() end - restart_lsn), 0)::bigint / 1024 end
      from pg_replication_slots where starts_with(slot_name, 'dbops_migrate_')") || kept=0
    [ "$kept" != -1 ] || { rm -f "$work/max-wal-kib" "$work/wal-guard"; rmdir "$work"; return; }
    if [ "$kept" -gt "$limit" ] || [ "$kept" -gt "${free:-$kept}" ]; then
      echo "$kept" >"$work/gave-up"
      run postgres "$drop_slots"
    fi
    sleep 2
  done
}

[ "$(run postgres "select $paired")" = t ] || exit 0
(umask 077; mkdir -p "$work")
echo "$max_wal_kib" >"$work/max-wal-kib.$$" && mv "$work/max-wal-kib.$$" "$work/max-wal-kib"
if ! { read -r guard 2>/dev/null <"$work/wal-guard" && grep -qs dbops-migrate "/proc/$guard/cmdline"; }; then
  detach guard_wal
  echo $! >"$work/wal-guard"
fi
