# shellcheck shell=sh
# Finds the running PostgreSQL, and is prepended to the other scripts. Sets $p to the process's directory in /proc,
# and $data to the data directory.
for p in /proc/[0-9]*; do
  read -r comm 2>/dev/null <"$p/comm" || continue
  case $comm in postgres | postmaster) ;; *) continue ;; esac
  # Find the data directory. The official image passes no -D, and -D may name only the configuration directory, so also try the cwd.
  for data in "$(tr '\0' '\n' <"$p/cmdline" | sed -n '/^-D$/{n;p;}')" "$(readlink "$p/cwd" 2>/dev/null)" "${PGDATA:-}" ''; do
    read -r pid 2>/dev/null <"$data/postmaster.pid" && [ "$pid" = "${p##*/}" ] && break
  done
  [ -n "$data" ] && break
done
[ -n "$data" ] || { echo 'PostgreSQL is not running' >&2; exit 1; }
program=$(tr '\0' '\n' <"$p/cmdline" | head -1)
case $program in /*) PATH=${program%/*}:$PATH ;; esac # prefer the psql next to the server, since Debian's /usr/bin/psql is a slow wrapper

# given NAME...: prints the first of these variables that is set, or the content of the file that NAME_FILE names.
given() {
  for name; do
    eval "value=\${$name:-} file=\${${name}_FILE:-}"
    [ -n "$value" ] || [ ! -r "${file:-}" ] || value=$(cat "$file")
    [ -z "$value" ] || { printf %s "$value"; return; }
  done
}

# Exports the superuser's name and password, as the container's variables give them.
as_superuser() {
  # In Bitnami's image, POSTGRES_USER is an ordinary user if postgres has a password of its own.
  password=$(given POSTGRES_POSTGRES_PASSWORD POSTGRESQL_POSTGRES_PASSWORD)
  user=${password:+postgres}
  [ -n "$password" ] || { user=$(given POSTGRES_USER POSTGRESQL_USERNAME); password=$(given POSTGRES_PASSWORD POSTGRESQL_PASSWORD); }
  export PGUSER="${PATRONI_SUPERUSER_USERNAME:-${PGUSER_SUPERUSER:-${PGUSER:-${user:-postgres}}}}"
  export PGPASSWORD="${PATRONI_SUPERUSER_PASSWORD:-${PGPASSWORD_SUPERUSER:-${PGPASSWORD:-$password}}}"
}

# sql DATABASE ARGUMENT...: runs psql as the superuser. Tries the Unix socket, then TCP if psql cannot connect (exit status 2).
# Sets search_path and role first, because a database's owner could otherwise make our queries call the owner's functions as superuser.
# PGOPTIONS is not used for that, since it would hide the server's own values.
sql() (
  as_superuser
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
