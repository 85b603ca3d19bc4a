# shellcheck shell=sh disable=SC2154 # data comes from server.sh
# Prints the name of a program that manages this PostgreSQL, if one does, and otherwise its role and WAL position.
[ ! -e "$data/patroni.dynamic.json" ] || { echo 'manager patroni'; exit; }
grep -hsxE 'patroni|repmgrd|stolon-keeper|pg_autoctl' /proc/[0-9]*/comm | sed 's/^/manager /'
sql postgres -c "select 'manager ' || substring(current_setting('shared_preload_libraries') from 'repmgr|pgautofailover')" -c "
  select 'status ' || json_build_object(
    'version', split_part(current_setting('server_version'), ' ', 1),
    'versionNumber', current_setting('server_version_num')::int,
    'initialising', (select setting = '' or setting = '127.0.0.1' and source = 'command line' from pg_settings where name = 'listen_addresses'),
    'standby', standby,
    'system', (select system_identifier::text from pg_control_system()),
    'timeline', case when not standby then ('x' || substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8))::bit(32)::int
      else coalesce(nullif(r.received_tli, 0), (select timeline_id from pg_control_checkpoint())) end,
    'lsn', lsn - '0/0',
    'backlog', coalesce(r.latest_end_lsn - lsn, 0),
    'streaming', coalesce(r.status = 'streaming', false),
    'paused', case when standby then pg_is_wal_replay_paused() else false end,
    'standbyNames', case when current_setting('synchronous_commit') in ('off', 'local') then ''
      else current_setting('synchronous_standby_names') end)::jsonb::text
  from pg_is_in_recovery() standby left join pg_stat_wal_receiver r on true,
    lateral (select case when not standby then pg_current_wal_flush_lsn()
      when current_setting('recovery_min_apply_delay', true) <> '0' then coalesce(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn())
      else pg_last_wal_replay_lsn() end lsn) position"
