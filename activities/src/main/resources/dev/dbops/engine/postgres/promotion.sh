# shellcheck shell=sh disable=SC2154
# Prints the last WAL record that this primary replayed before it was promoted, or nothing if that WAL is gone.
# The first segment of its timeline begins with a copy of the old timeline's records.
# shellcheck disable=SC2046 # three words
set -- $(sql postgres -F ' ' -c "select pg_walfile_name(fork), fork - least(file_offset, 65536), fork
  from pg_last_wal_replay_lsn() fork, pg_walfile_name_offset(fork) where not pg_is_in_recovery()")
[ $# != 3 ] || pg_waldump -p "$data/pg_wal" -s "$2" -e "$3" "$1" 2>/dev/null | sed -n 's/^rmgr: .* desc: \([A-Z_]*\).*/record \1/p' | tail -n 1
