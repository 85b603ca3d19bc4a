# shellcheck shell=sh
# remove-files DIRECTORY SNAPSHOT AOF AOF_DIRECTORY: removes only the files that Redis would load, and does not recurse. The directories
# may also hold a Sentinel's state, an ACL file or backups.
for file in "$1/$2" "$1/$3" "$4/$3" "$4/$3.manifest" "$4/$3".[0-9]*.base.rdb "$4/$3".[0-9]*.base.aof "$4/$3".[0-9]*.incr.aof; do
  [ ! -f "$file" ] || rm -f -- "$file" || exit
done
