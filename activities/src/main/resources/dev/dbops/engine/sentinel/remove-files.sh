# shellcheck shell=sh
# remove-files DIRECTORY SNAPSHOT LOG LOG_DIRECTORY: either directory may hold a Sentinel's state, the users or somebody's
# copies too, so only the files that Redis would load go, and no folder is entered.
for file in "$1/$2" "$1/$3" "$4/$3" "$4/$3.manifest" "$4/$3".[0-9]*.base.rdb "$4/$3".[0-9]*.base.aof "$4/$3".[0-9]*.incr.aof; do
  [ ! -f "$file" ] || rm -f -- "$file" || exit
done
