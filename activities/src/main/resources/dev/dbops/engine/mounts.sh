# shellcheck shell=sh
# Prints tab-separated lines: each path argument with its symbolic links resolved; the variables whose value is a directory;
# and for each writable mount, its mount point, its root in its file system, and whether it is empty.
for path; do
  real=$(cd -P "$path" 2>/dev/null && pwd -P) && printf 'path\t%s\t%s\n' "$path" "$real"
done
env 2>/dev/null | while IFS='=' read -r name value; do
  case $name=$value in PWD=* | OLDPWD=* | HOME=*) ;; *=/*) [ ! -d "$value" ] || printf 'variable\t%s\t%s\n' "$name" "$value" ;; esac
done
while read -r _ _ _ root point options _; do
  case $options in ro | ro,*) continue ;; esac
  case $point in
    / | /proc | /proc/* | /sys | /sys/* | /dev | /dev/*) continue ;;
    *\\*) point=$(printf '%b' "$point") ;;
  esac
  [ -d "$point" ] || continue
  content=empty
  [ -r "$point" ] || content=unreadable
  for entry in "$point"/* "$point"/.[!.]*; do
    if [ -e "$entry" ] && [ "${entry##*/}" != lost+found ]; then content=used; break; fi
  done
  printf 'mount\t%s\t%s\t%s\n' "$point" "$root" "$content"
done </proc/self/mountinfo
