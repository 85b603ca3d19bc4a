# shellcheck shell=sh
# Empties each directory that it is given. They stay themselves, as one may be a mount point.
for directory; do
  [ -d "$directory" ] || continue
  chmod -R u+rwX "$directory" 2>/dev/null
  for entry in "$directory"/* "$directory"/.[!.]*; do
    [ "${entry##*/}" = lost+found ] || rm -rf -- "$entry" || exit 1
  done
done
