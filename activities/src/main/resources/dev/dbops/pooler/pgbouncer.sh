# shellcheck shell=sh disable=SC2086,SC2034
# Finds the PgBouncer in this container, and sets $way to how it can be controlled: console, signals or none. Runs before inspect.sh and hold.sh.
# Output lines are tab-separated fields. Standard error is never shown, since it may quote the configuration.
tab=$(printf '\t')

fail() { printf 'error\t%s\n' "$1"; exit 1; }

pids=
for p in /proc/[0-9]*; do
  read -r comm 2>/dev/null <"$p/comm" && [ "$comm" = pgbouncer ] && [ -n "$(tr -d '\0' <"$p/cmdline")" ] && pids="$pids ${p##*/}"
done
[ -n "$pids" ] || { printf 'absent\t\n'; fail 'PgBouncer is not running'; }
set -- $pids
pid=$1 processes=$#
cd "/proc/$pid/cwd" 2>/dev/null || :

# Read pgbouncer.ini and its %include files as lines of section, key and value. They may hold passwords, so are never printed.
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
[ -n "$settings" ] || fail "PgBouncer's configuration file cannot be read"

setting() { # NAME DEFAULT: prints a setting from the [pgbouncer] section of pgbouncer.ini
  printf '%s\n' "$settings" | awk -F '\t' -v key="$1" -v value="$2" '$1 == "pgbouncer" && $2 == key { value = $3 } END { print value }'
}

signal() { kill "-$1" $pids 2>/dev/null; }

sockets() { cat /proc/net/tcp /proc/net/tcp6 2>/dev/null; }

# Succeeds if PgBouncer is shutting down, which shows as no listening socket. Checks all the process's sockets as well as
# listen_port, since pgbouncer.ini may name a port that is not in use yet.
closing() {
  [ -n "$(setting listen_addr '')" ] || return 1
  # shellcheck disable=SC2012 # parsing ls is safe here, since the file names are numbers
  { ls -l "/proc/$pid/fd" 2>/dev/null; sockets; } | awk -v port="$(setting listen_port 6432)" '
    /socket:/ { gsub(/[^0-9]/, "", $NF); own[$NF] = 1 }
    $4 == "0A" && ($10 in own || $2 ~ sprintf(":%04X$", port)) { listens = 1 }
    END { exit listens }'
}

ask() { # runs psql on PgBouncer's admin console, so nothing reaches PostgreSQL. Uses exec: call it in a subshell.
  unset PGOPTIONS PGSERVICE PGHOSTADDR PGTARGETSESSIONATTRS
  PGPASSWORD=$password PGCONNECT_TIMEOUT=2 LC_ALL=C \
    exec psql -XwAqz -P footer=off -h "$host" -p "$port" -U "$user" -d pgbouncer "$@"
}

# columns NAME...: picks psql output columns by name, since PgBouncer releases add columns. Tabs or newlines in a value cannot fake a row.
columns() {
  tr '\t\0' ' \t' | awk -F '\t' -v wanted="$*" '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; width = NF; n = split(wanted, names, " "); next }
    NF == width { for (i = 1; i <= n; i++) printf "%s%s", at[names[i]] ? $at[names[i]] : "", i < n ? "\t" : "\n" }'
}

show() { # WHAT COLUMN...: prints the named columns of PgBouncer's SHOW WHAT
  what=$1; shift
  (ask -c "SHOW $what") 2>/dev/null | columns "$@"
}

# Logs in to PgBouncer's admin console: over the Unix socket if we run as PgBouncer's user, or else with an admin user's password.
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

# Use the admin console only with a single PgBouncer process: if several share the port, a command would reach only one of them.
if [ "$processes" = 1 ] && command -v psql >/dev/null && login >/dev/null 2>&1; then
  way=console
elif signal 0; then
  way=signals
else
  way=none
fi
