# shellcheck shell=sh disable=SC2086,SC2034 # pids is several words, and way is for the next script
# Finds the PgBouncer in this container, and a way to command it with what the container already has. It comes before
# inspect.sh and hold.sh, and sets way to console, signals or none. Lines of output are fields between tabs.
tab=$(printf '\t')
pids=
for p in /proc/[0-9]*; do
  read -r comm 2>/dev/null <"$p/comm" && [ "$comm" = pgbouncer ] && [ -n "$(tr -d '\0' <"$p/cmdline")" ] && pids="$pids ${p#/proc/}"
done
[ -n "$pids" ] || { echo 'PgBouncer is not running' >&2; exit 1; }
set -- $pids
pid=$1 processes=$#
cd "/proc/$pid/cwd" 2>/dev/null || :

# Section, key and value of each line, through every %include. It may hold passwords, so it is never printed.
settings=$(tr '\0' '\n' <"/proc/$pid/cmdline" | sed 1d | while IFS= read -r word; do
  [ ! -f "$word" ] || FILE=$word awk '
    function load(file, depth,   line, key) {
      while (depth < 10 && (getline line <file) > 0) {
        gsub(/^[ \t]+|[ \t\r]+$/, "", line)
        if (sub(/^%include[ \t]+/, "", line)) load(line, depth + 1)
        else if (line ~ /^\[/) section = substr(line, 2, index(line, "]") - 2)
        else if (line ~ /^[^;#].*=/) {
          key = line
          sub(/[ \t]*=.*/, "", key); gsub(/^["\047]|["\047]$/, "", key); sub(/^[^=]*=[ \t]*/, "", line); gsub(/\t/, " ", line)
          print section "\t" key "\t" line
        }
      }
      close(file)
    }
    BEGIN { load(ENVIRON["FILE"], 0) }'
done)
[ -n "$settings" ] || { echo "PgBouncer's configuration file cannot be read" >&2; exit 1; }

setting() { # NAME DEFAULT
  printf '%s\n' "$settings" | awk -F '\t' -v key="$1" -v value="$2" '$1 == "pgbouncer" && $2 == key { value = $3 } END { print value }'
}

ask() { # Only in a subshell, which it becomes
  unset PGOPTIONS PGSERVICE PGHOSTADDR PGTARGETSESSIONATTRS
  PGPASSWORD=$password PGCONNECT_TIMEOUT=2 LC_ALL=C \
    exec psql -XwAq -F "$tab" -P footer=off -h "$host" -p "$port" -U "$user" -d pgbouncer "$@"
}

show() { # WHAT COLUMN...: by name, since each release adds columns
  what=$1; shift
  (ask -c "SHOW $what") 2>/dev/null | awk -F '\t' -v wanted="$*" '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; n = split(wanted, names, " "); next }
    { for (i = 1; i <= n; i++) printf "%s%s", at[names[i]] ? $at[names[i]] : "", i < n ? "\t" : "\n" }'
}

# The socket lets PgBouncer's own user in. Anyone else needs an administrator's password, from its file or a variable.
login() {
  port=$(setting listen_port 6432) socket=$(setting unix_socket_dir /tmp)
  host=$socket user=pgbouncer password=
  [ -n "$socket" ] && [ "$(stat -c %u "/proc/$pid")" = "$(id -u)" ] && (ask -c 'SHOW VERSION') && return
  for user in $(setting admin_users '' | tr , ' '); do
    password=$(awk -v user="\"$user\"" '$1 == user { sub(/^[^ \t]+[ \t]+"/, ""); sub(/"[^"]*$/, ""); gsub(/""/, "\""); print; exit }' \
      "$(setting auth_file /dev/null)")
    case $password in '' | md5???????????????????????????????? | SCRAM-SHA-256*)
      password=${PGPASSWORD:-${POSTGRESQL_PASSWORD:-${DB_PASSWORD:-}}} ;;
    esac
    for host in $socket 127.0.0.1; do
      (ask -c 'SHOW VERSION') && return
    done
  done
  return 1
}

# Several processes share a port, and the console reaches only one of them.
if [ "$processes" = 1 ] && command -v psql >/dev/null && login >/dev/null 2>&1; then
  way=console
elif kill -0 $pids 2>/dev/null; then
  way=signals
else
  way=none
fi
