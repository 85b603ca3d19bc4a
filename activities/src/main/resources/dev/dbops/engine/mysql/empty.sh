# empty DIRECTORY NAME...: deletes a member's data. Each NAME is one of the primary's schemas, tablespaces or logs.
# If any file is not recognised, nothing is deleted, because mysqld would refuse to initialise a directory that is not empty.
cd -P "$1" || exit 1
shift
known=$(printf '/%s' "$@")/

is_known() {
  case $known in */"$1"/*) ;; *) return 1 ;; esac
}

holds_only_tables() {
  for file in "$1"/* "$1"/.[!.]*; do
    [ -e "$file" ] || continue
    is_known "$1" && [ -f "$file" ] || return 1
    case $file in *.ibd | *.sdi | *.cfg | *.cfp | *.MYD | *.MYI | *.CSV | *.CSM | *.ARZ | *.#clone* | */#sql*) ;; *.frm | */db.opt | *.MAD | *.MAI | *.TRG | *.TRN | *.par) ;; *) return 1 ;; esac
  done
}

is_servers() {
  case $1 in
    '#innodb_redo' | '#innodb_temp' | '#clone' | '#ib_archive' | '#ib_'*.dblwr | *.#clone*) ;;
    ibdata[0-9] | ibtmp[0-9] | ib_logfile[0-9] | ib_buffer_pool | ib_buffer_pool.incomplete | mysql.ibd) ;;
    undo_[0-9][0-9][0-9] | undo_*_trunc.log | auto.cnf | mysqld-auto.cnf | mysql_upgrade_history | mysql_upgrade_info) ;;
    ca.pem | ca-key.pem | server-cert.pem | server-key.pem | client-cert.pem | client-key.pem | private_key.pem | public_key.pem) ;;
    aria_log_control | aria_log.[0-9]* | ddl_recovery*.log | *master.info | relay-log.info | mariadb_upgrade_info | undo00[0-9] | *.state) ;;
    *.sock | *.sock.lock | *.pid | *.index | *.index_crash_safe | *.~rec~ | GCS_DEBUG_TRACE) [ ! -d "$1" ] ;;
    *.[0-9][0-9][0-9][0-9][0-9][0-9]) [ -f "$1" ] && { [ -e "${1%.*}.index" ] || is_known "${1%.*}.index"; } ;;
    *) if [ -d "$1" ]; then [ ! -L "$1" ] && holds_only_tables "$1"; else is_known "$1"; fi ;;
  esac
}

refuse() {
  echo "dbops: nothing was removed, because $(printf %s "$1" | tr -c 'A-Za-z0-9_.@#/-' '?') $2"
  exit 1
}

while read -r _ _ _ _ point _; do
  point=$(printf %b "$point")
  case $point in
    "$PWD"/.* | "$PWD"/lost+found) ;;
    "$PWD"/*) refuse "$point" 'is another volume, mounted in the data directory; mount it elsewhere' ;;
  esac
done </proc/self/mountinfo || exit 1

set --
for entry in *; do
  if [ "$entry" != lost+found ] && { [ -e "$entry" ] || [ -L "$entry" ]; }; then
    is_servers "$entry" || refuse "$entry" "in the data directory is not a known MySQL file, and MySQL cannot initialise a directory that is not empty; move it out, for example with kubectl debug, and rebuild again"
    set -- "$@" "./$entry"
  fi
done

# Move the files to a hidden directory first, so that a server that starts meanwhile finds either all of its data or none.
mkdir -p .dbops-discarded/$$ || exit 1
[ $# = 0 ] || mv "$@" .dbops-discarded/$$ || exit 1
rm -rf .dbops-discarded
