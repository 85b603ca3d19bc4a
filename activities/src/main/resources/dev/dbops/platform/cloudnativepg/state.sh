# shellcheck shell=sh
# Prints the server's replication state as one line of JSON. The function sql comes from server.sh.
sql postgres -c "select json_build_object(
  'inRecovery', pg_is_in_recovery(),
  'position', case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_lsn() end - '0/0',
  'paused', case when pg_is_in_recovery() then pg_is_wal_replay_paused() else false end,
  'followers', (select json_agg(application_name) from pg_stat_replication where state = 'streaming'),
  'version', current_setting('server_version_num')::int,
  'pendingRestart', exists (select from pg_settings where pending_restart))::jsonb"
