# shellcheck shell=sh
# foreign DIRECTORY: prints the names of the directory's entries that neither PostgreSQL nor Patroni created.
foreign() {
  for entry in "$1"/* "$1"/.[!.]*; do
    [ -e "$entry" ] || continue
    case ${entry##*/} in
      base | global | log | lost+found | PG_VERSION | PG_[0-9]*_[0-9]* | current_logfiles* | core | core.[0-9]* | .s.PGSQL.*) ;;
      pg_commit_ts | pg_dynshmem | pg_log | pg_logical | pg_multixact | pg_notify | pg_replslot | pg_serial | pg_snapshots) ;;
      pg_stat | pg_stat_tmp | pg_subtrans | pg_tblspc | pg_twophase | pg_wal | pg_xact | pg_hba.conf* | pg_ident.conf*) ;;
      postmaster.* | .dbops-settings-* | postgresql.*conf* | patroni.dynamic.json | *.signal | recovery.* | backup_label* | backup_manifest | tablespace_map*) ;;
      [0-9A-F][0-9A-F][0-9A-F][0-9A-F][0-9A-F][0-9A-F][0-9A-F][0-9A-F]* | archive_status | summaries | xlogtemp.* | RECOVERY*) ;;
      *) printf '%s\n' "${entry##*/}" | tr -c '[:alnum:]._\n-' '?' ;;
    esac
  done
}
