# shellcheck shell=sh disable=SC2154
# Empties each directory given, but keeps the directory itself, which may be a mount point. Removes nothing if any directory
# has a volume mounted below it, or has files that are neither PostgreSQL's nor also on the primary (listed in $copied).
for directory; do
  others=$(foreign "$directory" | grep -vxF "$copied" | head -n 3 | tr '\n' ' ')
  below=$(awk -v directory="$directory/" 'index($5, directory) == 1 { print $5 }' /proc/self/mountinfo | grep -vxF "$(printf '%s\n' "$@")" | head -n 1)
  if [ -n "$others$below" ]; then
    echo "dbops: nothing was removed, as $directory also holds $others$below; move that away first"
    exit 1
  fi
done
for directory; do
  [ -d "$directory" ] || continue
  chmod -R u+rwX "$directory" 2>/dev/null
  for entry in "$directory"/* "$directory"/.[!.]*; do
    case ${entry##*/} in lost+found | postmaster.pid) continue ;; esac
    printf '%s\n' "$@" | grep -qxF "$entry" || rm -rf -- "$entry" || exit 1
  done
done
rm -f "$1/postmaster.pid" # last, because a server that is still running stops when it misses this file
