# shellcheck shell=sh disable=SC2154
# Prints what may exist only on this PostgreSQL server (slots, unlogged tables, stray files), and any errors in its configuration files.
foreign "$data" | sed 's/^/foreign /'
df -Pk "$data/pg_wal" | awk 'NR == 2 { print "free", $4 }'

state=$(sql postgres -c "select json_build_object(
  'inRecovery', pg_is_in_recovery(),
  'readOnly', (select setting = 'on' and source not in ('database', 'user', 'database user')
    from pg_settings where name = 'default_transaction_read_only'),
  'readOnlyNext', (select setting ~* '^(on|t|y|1)' from pg_file_settings
    where lower(name) = 'default_transaction_read_only' order by seqno desc limit 1),
  'movedNext', (select min(s.name) from pg_settings s, lateral (select setting from pg_file_settings
      where lower(name) = s.name order by seqno desc limit 1) f where s.source <> 'command line' and f.setting <> s.setting
    and (s.name = 'port' or s.name = 'listen_addresses' and f.setting !~ '[*]|0[.]0[.]0[.]0')),
  'brokenAt', (select min(concat(f.sourcefile, ' line ', f.sourceline)) from pg_file_settings f
    left join pg_settings s on lower(s.name) = lower(f.name) where error is not null and (s.context is distinct from 'postmaster'
      or s.name = 'shared_preload_libraries' and current_setting('dynamic_library_path') = chr(36) || 'libdir' and exists (
        select from regexp_split_to_table(f.setting, '[, ]+') library, pg_config c where c.name = 'PKGLIBDIR'
          and case when library ~ '^[a-z0-9_-]+$' then (pg_stat_file(c.setting || '/' || library || '.so', true)).size is null end))),
  'fenced', to_regrole('dbops_migrate_fence') is not null,
  'oldestTransaction', (select max(age(datfrozenxid)) from pg_database),
  'standbyNames', case when current_setting('synchronous_commit') in ('off', 'local') then ''
    else current_setting('synchronous_standby_names') end,
  'synchronousStandbys', (select count(*) from pg_stat_replication where sync_state in ('sync', 'quorum') and state = 'streaming'),
  'slots', (select json_agg(json_build_object('name', slot_name, 'type', slot_type)) from pg_replication_slots where not temporary),
  'altered', (select json_object_agg(name, md5(setting)) from pg_file_settings where sourcefile like '%/postgresql.auto.conf'),
  'hba', (select json_agg(json_build_object('rejects', auth_method = 'reject', 'digest', md5(concat_ws(' ', type, database, user_name,
      auth_method, netmask, case when netmask is null then address else host(address::inet & netmask::inet) end))))
    from pg_hba_file_rules where error is null and type <> 'local' and database <> '{replication}'),
  'delays', (select json_object_agg(name, setting::bigint) from pg_settings
    where name in ('max_standby_streaming_delay', 'recovery_min_apply_delay')))::jsonb") || exit 0
printf 'state %s\n' "$state"

case $state in *'"inRecovery": false'*)
  # Find non-empty unlogged tables by file size, because querying a table could run its owner's functions, and would wait for its locks.
  { sql postgres -c 'select datname from pg_database where datallowconn and datconnlimit <> -2 and not datistemplate order by oid' || echo; } |
    while IFS= read -r database; do
      if [ -z "$database" ] || ! sql "$database" -c "select 'unlogged '
          || regexp_replace(format('%I.%s', current_database(), oid::regclass), '[[:cntrl:]]', '?', 'g') from pg_class
        where case when relpersistence = 'u' and relkind = 'r' then (pg_stat_file(pg_relation_filepath(oid), true)).size > 0 end limit 3"
      then echo 'unasked database'; fi
    done ;;
esac
exit 0
