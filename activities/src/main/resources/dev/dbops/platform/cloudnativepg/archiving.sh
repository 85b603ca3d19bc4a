# shellcheck shell=sh
# Prints the state of WAL archiving as one line of JSON. The function sql comes from server.sh.
# The position is read first: a segment is marked .ready before the position moves past it.
sql postgres -c "with ready as (
  select left(name, -6) as name, modification from pg_ls_archive_statusdir() where name like '%.ready')
select json_build_object(
  'position', case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_lsn() end - '0/0',
  'timeline', case when not pg_is_in_recovery() then left(pg_walfile_name(pg_current_wal_lsn()), 8) end,
  'segmentBytes', pg_size_bytes(current_setting('wal_segment_size')),
  'enabled', current_setting('archive_mode') <> 'off',
  'waiting', (select count(*) from ready),
  'waitedSeconds', (select coalesce(floor(extract(epoch from now() - min(modification))), 0)::bigint from ready),
  'firstSegment', (select min(right(name, 16) collate \"C\") from ready where name ~ '^[0-9A-F]{24}\$'),
  'historyWaits', exists (select from ready where name like '%.history'),
  'failed', (select name from ready, pg_stat_archiver where name = last_failed_wal))::jsonb"
