# next-start DEPTH: runs mysqld's parser on the option files of its next start. An edited file under $drafts replaces the real file
# at the same path. DEPTH is "read", "validate" (MariaDB, and MySQL 8.0.16 and later), or "list", which also lists the options that exist.
# $watched lists the variables to print, and $required the edited files to read even if no other file includes them.
# Each line of output is a label, a tab and a value. The output may contain secrets.
depth=$1
tab=$(printf '\t')
mirror=${drafts?}/.mirror
mkdir -p "$mirror" "$drafts/.data" || exit 1

# Find the real mysqld process, skipping any short-lived mysqld that a concurrent run of this script started.
words=''
while [ -z "$words" ] && read -r comm; do
  words=$(tr '\0' '\n' <"${comm%comm}cmdline")
  ! printf '%s\n' "$words" | grep -qxE -e '--(validate-config|help|print-defaults|version)' || words=''
done 2>/dev/null <<END
$(grep -lsxE 'mysqld|mariadbd' /proc/[0-9]*/comm)
END
[ -n "$words" ] || exit 126

server='' only='' extra='' suffix=''
set --
while IFS= read -r word; do
  if [ -z "$server" ]; then
    server=$(command -v "$word" || command -v mariadbd || command -v mysqld) || exit 127
    continue
  fi
  case $word in
    --no-defaults) only=/dev/null ;;
    --defaults-file=*) only=${word#*=} ;;
    --defaults-extra-file=*) extra=${word#*=} ;;
    --defaults-group-suffix=*) suffix=$word ;;
    --daemonize | -D) ;;
    *) set -- "$@" "$word" ;;
  esac
done <<END
$words
END

# Copies an option file and all the files that it includes, pointing the includes at the copies. Options of MySQL components
# (names with a dot) get the loose- prefix, because mysqld does not load components when it only parses its options.
copy() (
  from=$1
  [ ! -f "$drafts$1" ] || from=$drafts$1
  [ -f "$from" ] && [ -r "$from" ] && [ ! -e "$mirror$1" ] || exit 0
  mkdir -p "$mirror${1%/*}" || exit 1
  sed -E -e "s,^[[:space:]]*(!include(dir)?)[[:space:]]+/,\\1 $mirror/," \
    -e '/^[[:space:]]*loose/!s,^[[:space:]]*([[:alnum:]_-]+\.[[:alnum:]_-]+[[:space:]]*(=|$)),loose-\1,' "$from" >"$mirror$1" || exit 1
  sed -nE 's,^[[:space:]]*!(include(dir)?)[[:space:]]+(/.*[^[:space:]])[[:space:]]*$,\1 \3,p' "$from" | while read -r kind path; do
    if [ "$kind" = include ]; then
      copy "$path"
    elif [ -d "$path" ] || [ -d "$drafts$path" ]; then
      mkdir -p "$mirror$path"
      for file in "$path"/*.cnf "$drafts$path"/*.cnf; do copy "${file#"$drafts"}"; done
    fi
  done
)

include() {
  copy "$1" && [ -f "$mirror$1" ] && echo "!include $mirror$1"
}

{
  if [ -n "$only" ]; then
    include "$only"
  else
    for file in $("$server" --no-defaults --datadir="$drafts/.data" --verbose --help 2>/dev/null | sed -n '/^Default options are read/{n;p;}') \
      "${MYSQL_HOME:+$MYSQL_HOME/my.cnf}" "$extra"; do
      case $file in /*) include "$file" ;; esac
    done
  fi
  # If no option file includes an edited file, assume that the pod copies it into place at startup.
  for file in ${required-}; do
    [ -e "$mirror$file" ] || include "$file"
  done
} >"$drafts/.all.cnf"

parse() {
  "$server" --defaults-file="$drafts/.all.cnf" ${suffix:+"$suffix"} "$@"
}

given=$(parse --print-defaults 2>/dev/null | sed 1d)
case "$depth $given $*" in
  read* | *--datadir*) ;;
  *) parse "$@" --verbose --help 2>/dev/null | sed -n "s/^datadir  */given$tab--datadir=/p" ;;
esac
printf '%s\n' "$given" | sed "s/^/given$tab/"
[ $# = 0 ] || printf 'flag\t%s\n' "$@"
printf '%s\n' "SHOW GLOBAL VARIABLES WHERE Variable_name IN (${watched?});
  SELECT CONCAT('persisted.', VARIABLE_NAME), VARIABLE_VALUE FROM performance_schema.persisted_variables WHERE VARIABLE_NAME IN ($watched);" |
  sql --force 2>/dev/null | sed "s/^/variable$tab/"

if [ "$depth" != read ]; then
  installed=$(echo "SELECT GROUP_CONCAT(DISTINCT dl SEPARATOR ';') FROM mysql.plugin HAVING COUNT(*) > 0" | sql 2>/dev/null)
  # Use a separate data directory, so that the running server's files are not touched.
  set -- "$@" ${installed:+"--plugin-load-add=$installed"} --datadir="$drafts/.data" --log-bin-index="$drafts/.data/index"
  case $("$server" --version) in
    *MariaDB*) parse "$@" --verbose --help 2>"$drafts/.said" >/dev/null ;; # it has no --validate-config, but checks its options for --help
    *) parse "$@" --validate-config >"$drafts/.said" 2>&1 ;;
  esac
  printf 'exit\t%s\n' $?
  sed "s/^/said$tab/" "$drafts/.said"
fi
if [ "$depth" = list ]; then
  parse "$@" --verbose --help 2>/dev/null | sed -nE "s/^  (-., )?--([[:alnum:]_.-]+).*/option$tab\\2/p"
fi
