# shellcheck shell=sh
# Finds the running PostgreSQL, its binaries and its data. Runs before each other script, and sets p (the process's directory in /proc)
# and data.
for p in /proc/[0-9]*; do
  read -r comm 2>/dev/null <"$p/comm" || continue
  case $comm in postgres | postmaster) ;; *) continue ;; esac
  # The official image passes no -D, and -D may name only the configuration directory. The server's cwd is its data directory.
  for data in "$(tr '\0' '\n' <"$p/cmdline" | sed -n '/^-D$/{n;p;}')" "$(readlink "$p/cwd" 2>/dev/null)" "${PGDATA:-}" ''; do
    read -r pid 2>/dev/null <"$data/postmaster.pid" && [ "$pid" = "${p##*/}" ] && break
  done
  [ -n "$data" ] && break
done
[ -n "$data" ] || { echo 'PostgreSQL is not running' >&2; exit 1; }
program=$(tr '\0' '\n' <"$p/cmdline" | head -1)
case $program in /*) PATH=${program%/*}:$PATH ;; esac # first, since Debian's own psql is a slow wrapper around this one

# sql DATABASE ARGUMENT...: psql as the superuser. The socket may want another user than exec gives us, and TCP may be
# closed; 2 is psql's "could not connect".
# A database's owner chooses its default search_path and role, and can define an operator or a function that fits a query
# better than the built-in one. So nothing runs unless these are set first. PGOPTIONS would hide the server's own values.
sql() (
  export PGUSER="${PATRONI_SUPERUSER_USERNAME:-${PGUSER_SUPERUSER:-${PGUSER:-${POSTGRES_USER:-postgres}}}}"
  export PGPASSWORD="${PATRONI_SUPERUSER_PASSWORD:-${PGPASSWORD_SUPERUSER:-${PGPASSWORD:-$POSTGRES_PASSWORD}}}"
  export PGCONNECT_TIMEOUT=5 PGCLIENTENCODING=UTF8 PGDATABASE="$1"
  shift
  { read -r _; read -r _; read -r _; read -r port; read -r socket; } <"$data/postmaster.pid"
  for host in $socket 127.0.0.1; do
    psql -XwAtq -h "$host" -p "$port" -v ON_ERROR_STOP=1 \
      -c "set search_path = pg_catalog, pg_temp; set role none; set statement_timeout = '${sql_limit:-20s}'" "$@" </dev/null
    status=$?
    [ $status = 2 ] || break
  done
  exit "$status"
)
