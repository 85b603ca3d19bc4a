# shellcheck shell=sh disable=SC2154,SC2030,SC2031 # the variables come from session.sh, job.sh and the caller; each login is a subshell
# Copies one database, $database, from the source into this server. Runs as a job.
export PGDATABASE="$database"
unset PGCLIENTENCODING # a dump is in the database's own encoding

on_source() ( # COMMAND...
  export PGHOST="$source_host" PGPORT="$source_port" PGUSER=dbops_migrate PGPASSWORD="$source_password" PGOPTIONS="$neutral"
  unset PGSSLMODE
  "$@"
)

unprivileged() ( # COMMAND...: for whatever may run the code of a table's owner
  export PGHOST="$apply_host" PGUSER=dbops_migrate_apply PGPASSWORD="$apply_password" PGOPTIONS="$neutral -c synchronous_commit=off"
  "$@"
)

let_unprivileged_log_in() {
  run postgres "$allow_login"
  for apply_host in "$PGHOST" 127.0.0.1 "$own_address"; do
    ! unprivileged psql -Xw -c '' 2>/dev/null || return 0
  done
  unprivileged psql -Xw -c ''
}

list() { # Dumps the source's schema. Prints what this database already has, and then the dump's two sections.
  on_source pg_dump -w -Fc -Z0 --schema-only -N dbops_migrate -f "$dump"
  pg_dump -w -Fc -Z0 --schema-only -f "$dump.own"
  echo '; section own'
  pg_restore -l "$dump.own"
  for section in pre-data post-data; do
    echo "; section $section"
    pg_restore -l --section=$section "$dump"
  done
}

restore() { # ENTRIES: restores these entries of the dump as the superuser. They are not logged, since a user mapping has a password.
  printf '%s\n' "$1" >"$job/entries"
  PGOPTIONS="$PGOPTIONS -c synchronous_commit=off $unlogged" \
    pg_restore -vw -d '' --exit-on-error --jobs "$jobs" -L "$job/entries" "$dump"
}

restore_for() { # ENTRIES SQL_BEFORE SQL_AFTER: restores them with the rights of their owner, which the SQL lends and takes back
  printf '%s\n' "$1" >"$job/entries"
  run "$database" "$2"
  unprivileged pg_restore -vw -d '' --exit-on-error --no-owner --jobs "$jobs" -L "$job/entries" "$dump"
  run "$database" "$3"
}

load() { # SLOT: creates the slot, and copies the rows as of its snapshot, which lasts while the first session stays idle
  {
    echo "CREATE_REPLICATION_SLOT $1 LOGICAL pgoutput EXPORT_SNAPSHOT;"
    while [ -d "$job" ] && [ ! -e "$job/loaded" ]; do sleep 0.2; done
  } | on_source psql -XwAtq -v ON_ERROR_STOP=1 -d replication=database | (
    trap ': >"$job/loaded"' EXIT
    IFS='|' read -r _ _ snapshot _
    {
      on_source pg_dump -w -Fc -Z0 --section=data --snapshot="$snapshot" -N dbops_migrate --no-blobs --no-unlogged-table-data &&
        : >"$job/dumped"
    } | { unprivileged pg_restore -vw -d '' --exit-on-error && cat >/dev/null; }
    [ -e "$job/dumped" ]
  )
}
