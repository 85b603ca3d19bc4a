-- What a primary says of itself, its fence and the migration's replication. Cheap enough for every poll.
select case when to_regclass('pg_stat_subscription_stats') is null then '0'
  else '(select apply_error_count from pg_stat_subscription_stats where subid = s.oid)' end as errors \gset
select json_build_object(
  'system', (select system_identifier::text from pg_control_system()),
  'timeline', ('x' || substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8))::bit(32)::int,
  'version', current_setting('server_version_num')::int,
  'port', current_setting('port')::int,
  'fence', (select coalesce(shobj_description(oid, 'pg_authid'), 'unnamed') from pg_roles where rolname = 'dbops_migrate_fence'),
  'databases', array(select datname from pg_database where datallowconn and datconnlimit <> -2 and datname <> 'template1' order by oid),
  'slots', array(select json_build_object('database', database, 'lost', wal_status = 'lost' or restart_lsn is null,
      'lag', coalesce(pg_current_wal_lsn() - confirmed_flush_lsn, 0), 'kept', coalesce(pg_current_wal_lsn() - restart_lsn, 0))
    from pg_replication_slots where starts_with(slot_name, 'dbops_migrate_')),
  'subscriptions', array(select json_build_object('database', datname, 'host', substring(subconninfo from '^host=(\S+)'),
      'errors', :errors, 'worker', (select min(pid) from pg_stat_subscription where subid = s.oid))
    from pg_subscription s join pg_database d on d.oid = subdbid where subname = 'dbops_migrate'))::jsonb;
