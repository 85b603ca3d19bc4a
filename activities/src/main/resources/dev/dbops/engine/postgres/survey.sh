# shellcheck shell=sh disable=SC2154 # data comes from server.sh
# Prints where the server keeps its data, and what it has that the others may not. Each line begins with what it tells.
for directory in "$data" "$data/pg_wal" "$data"/pg_tblspc/*; do
  [ ! -e "$directory" ] || echo "directory $(readlink -f "$directory")"
done
df -Pk "$data/pg_wal" | awk 'NR == 2 { print "free", $4 }'

state=$(sql postgres -c "select json_build_object(
  'inRecovery', pg_is_in_recovery(),
  'readOnly', (select setting = 'on' and source not in ('database', 'user', 'database user')
    from pg_settings where name = 'default_transaction_read_only'),
  'oldestTransaction', (select max(age(datfrozenxid)) from pg_database),
  'standbyNames', case when current_setting('synchronous_commit') in ('off', 'local') then ''
    else current_setting('synchronous_standby_names') end,
  'synchronousStandbys', (select count(*) from pg_stat_replication where sync_state in ('sync', 'quorum') and state = 'streaming'),
  'slots', (select json_agg(json_build_object('name', slot_name, 'type', slot_type)) from pg_replication_slots where not temporary),
  'altered', (select json_object_agg(name, md5(setting)) from pg_file_settings where sourcefile like '%/postgresql.auto.conf'),
  'delays', (select json_object_agg(name, setting::bigint) from pg_settings
    where name in ('max_standby_streaming_delay', 'recovery_min_apply_delay')))::jsonb") || exit 0
printf 'state %s\n' "$state"

case $state in *'"inRecovery": false'*)
  sql postgres -c 'select datname from pg_database where datallowconn and not datistemplate order by oid limit 20' |
    while IFS= read -r database; do
      sql "$database" -c "select 'unlogged ' || regexp_replace(format('%I.%s', current_database(), oid::regclass), '[[:cntrl:]]', '?', 'g') from pg_class
        where relpersistence = 'u' and relkind = 'r' limit 3"
    done ;;
esac
exit 0
