# shellcheck shell=sh disable=SC2154 # data comes from server.sh
# Prints PostgreSQL's system identifier and, for a primary, its timeline, its flushed LSN and the fork point of each earlier timeline.
# For the flushed LSN and each LSN given as an argument, also prints a checksum of the preceding WAL, if that segment still exists.
position=$(sql postgres -F ' ' -c "select system_identifier, case when not pg_is_in_recovery()
  then substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8) || ' ' || pg_current_wal_flush_lsn()::text end from pg_control_system()") ||
  position=$(LC_ALL=C pg_controldata "$data" | sed -n 's/^Database system identifier: *//p')
echo "position $position"
timeline=${position#* }
history=$data/pg_wal/${timeline%% *}.history
[ ! -r "$history" ] || awk '$1 ~ /^[0-9]+$/ { print "left", $1, $2 }' "$history"
case $position in */*)
  sql postgres -F ' ' -c "select 'digest', lsn,
      left(md5(pg_read_binary_file('pg_wal/' || file_name, greatest(file_offset - 512, 0), least(file_offset, 512), true)), 8)
    from unnest(string_to_array(trim('${position##* } $*'), ' ')::pg_lsn[]) lsn, pg_walfile_name_offset(lsn)" ;;
esac
exit 0
