# shellcheck shell=sh disable=SC2154,SC2034 # data comes from server.sh and id from the caller, and the other scripts use the rest
# Logs in as the superuser for the rest of a migration's script. Follows server.sh.
as_superuser
{ read -r _; read -r _; read -r _; read -r PGPORT; read -r socket; } <"$data/postmaster.pid"
unset PGSERVICE PGHOSTADDR PGDATABASE

# A database's owner can set these for every session, so each is set here.
neutral='-c search_path=pg_catalog,pg_temp -c role=none -c lock_timeout=0 -c idle_in_transaction_session_timeout=0
  -c default_transaction_read_only=off -c default_transaction_isolation=read\ committed -c standard_conforming_strings=on
  -c quote_all_identifiers=off -c client_min_messages=error -c lc_monetary=C -c xmloption=content -c array_nulls=on
  -c TimeZone=UTC -c DateStyle=ISO,MDY -c synchronous_commit=local -c default_tablespace= -c statement_timeout=0'
# As a replica, the session fires none of the users' triggers and event triggers.
export PGOPTIONS="$neutral -c session_replication_role=replica -c statement_timeout=50s"
export PGPORT PGHOST PGAPPNAME=dbops-migrate PGCONNECT_TIMEOUT=5
for PGHOST in $socket 127.0.0.1; do
  psql -Xw -d postgres -c '' 2>/dev/null && break
done

work=/dev/shm/dbops-migrate-$id
[ ! -w /tmp ] || work=/tmp/dbops-migrate-$id

run() { # DATABASE SQL: the SQL may hold a password, so it goes through a pipe
  printf '%s\n' "$2" | PGDATABASE=$1 PGCLIENTENCODING=UTF8 psql -XwAtq -v ON_ERROR_STOP=1 -v VERBOSITY=verbose -f -
}

# detach COMMAND...: runs the command after this script has ended. PostgreSQL may be PID 1 and so adopt the process, and it restarts
# if a child ends by a signal or with an error, so this one never does.
detach() {
  (
    trap '' HUP INT TERM
    set +e
    ( "$@" )
    exit 0
  ) </dev/null >/dev/null 2>&1 &
}

set -e
