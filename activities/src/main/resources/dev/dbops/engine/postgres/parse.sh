# shellcheck shell=sh disable=SC2154
# Validates PostgreSQL's configuration with "postgres -C", using the edited files ("drafts") in place of the mounted ones.
# Runs after server.sh. Under the directory $drafts, dbops/paths lists the edited files, and dbops/edits.conf has the new values.
# The arguments are the names of the changed parameters.

# copy FILE FOLDER DEPTH: copies a configuration file (its edited version, if any) into FOLDER, and does the same for the files it includes.
copy() (
  source=$1
  while IFS= read -r path; do
    if [ "$(readlink -f "$path")" = "$(readlink -f "$1")" ]; then
      source=$drafts$path
      : >"$drafts/dbops/reached"
    fi
  done <"$drafts/dbops/paths"
  while IFS= read -r line || [ -n "$line" ]; do
    case $line in
      *[Ii][Nn][Cc][Ll][Uu][Dd][Ee]*) follow "$line" "${1%/*}" "$3" ;;
      *) printf '%s\n' "$line" ;;
    esac
  done <"$source" >"$2/${1##*/}"
)

# follow LINE FOLDER DEPTH: copies an include's target, and prints the line with the copy's path. Leaves bad includes for postgres to report.
follow() (
  directive=$(printf '%s\n' "$1" | sed -n 's/^[[:space:]]*\([A-Za-z_]*\)[[:space:]='\''].*/\1/p' | tr '[:upper:]' '[:lower:]')
  target=$(printf '%s\n' "$1" | sed -n "s/^[^'#]*'\([^']*\)'.*/\1/p;t
s/^[[:space:]]*[A-Za-z_]*[[:space:]=]*\([^[:space:]#]*\).*/\1/p")
  case $directive in
    include | include_if_exists | include_dir) ;;
    *) printf '%s\n' "$1"; exit ;;
  esac
  case $target in /*) ;; *) target=$2/$target ;; esac
  if [ -r "$target" ] && [ "$3" -lt 10 ]; then
    folder=$(mktemp -d "$drafts/copy.XXXXXX")
    if [ "$directive" = include_dir ]; then
      for file in "$target"/*.conf; do
        [ ! -f "$file" ] || copy "$file" "$folder" $(($3 + 1))
      done
      target=$folder
    else
      copy "$target" "$folder" $(($3 + 1))
      target=$folder/${target##*/}
    fi
  fi
  printf "%s '%s'\n" "$directive" "$target"
)

value() { postgres -C "$1" -D "$data" --config-file="$2" 2>&1; }

main=$(tr '\0' '\n' <"$p/cmdline" | sed -n 's/^\(--\)\{0,1\}config[-_]file=//p' | sed -n '$p')
main=${main:-$data/postgresql.conf}
top=$(mktemp -d "$drafts/copy.XXXXXX")
copy "$main" "$top" 0
next=$top/${main##*/}
[ -f "$drafts/dbops/reached" ] || exit 0

if ! words=$(value port "$next"); then
  # Report the error only if the current configuration is valid; otherwise our edits are not the cause.
  value port "$main" >/dev/null && printf 'rejected\n%s\n' "$words" | sed "s|$drafts/copy\.[^/]*/||g"
  exit 0
fi
printf "include '%s'\ninclude '%s'\n" "$next" "$drafts/dbops/edits.conf" >"$drafts/dbops/forced.conf"
for name; do
  [ "$(value "$name" "$next")" = "$(value "$name" "$drafts/dbops/forced.conf")" ] || echo "overridden $name"
done
