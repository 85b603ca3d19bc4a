# shellcheck shell=sh disable=SC2154 # data comes from server.sh
# Prints where the server really keeps its data, its WAL and its tablespaces.
for directory in "$data" "$data/pg_wal" "$data"/pg_tblspc/*; do
  [ ! -e "$directory" ] || echo "directory $(readlink -f "$directory")"
done
