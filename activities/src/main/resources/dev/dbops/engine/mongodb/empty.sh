# empty DBPATH JOURNAL SPLIT [DATABASE_FOLDER...]: deletes a member's data while holding mongod.lock, so that mongod cannot start
# midway. SPLIT is the value of directoryForIndexes. Only files with WiredTiger's names are deleted, and only in the given directories.
directory=$1 journal=$2 split=$3
shift 3
fail() { echo "dbops: $1"; exit 1; }
cd "$directory" || fail 'cannot cd into the dbPath of mongod'
command -v flock >/dev/null || fail 'the image has no flock program, which is needed to delete the data safely'
[ ! -L "$journal" ] || [ -d "$journal" ] || fail 'the journal directory is a broken symbolic link, and nothing was removed'

# remove FOLDER PREFIX...: deletes the .wt files named PREFIX plus numbers or a UUID. A manual copy such as index-1.old.wt is kept.
remove() {
  folder=$1
  shift
  for prefix; do
    for file in "$folder/$prefix"*.wt; do
      ident=${file#"$folder/$prefix"}
      case $prefix${ident%.wt} in
        "$prefix" | *.*) continue ;;
        internal-*) ;;
        "$prefix"*[!0-9a-f-]*) continue ;;
      esac
      [ ! -f "$file" ] || rm -f "$file" || exit 1
    done
  done
}

owner=$(stat -c %u:%g .)
exec 9>>mongod.lock
chown "$owner" mongod.lock 2>/dev/null
touch .dbops-awaits-lock
flock -w 120 9 || { rm -f .dbops-awaits-lock; fail 'mongod did not stop, and nothing was removed'; }
for tables in . "$@"; do
  remove "$tables" collection- index- internal-
  if [ "$split" = true ]; then
    for kind in collection index internal; do remove "$tables/$kind" ''; done
  fi
done
for file in "$journal"/WiredTigerLog.* "$journal"/WiredTigerPreplog.* "$journal"/WiredTigerTmplog.*; do
  case ${file##*/WiredTiger} in
    *.*[!0-9]*) ;;
    *) rm -f "$file" || exit 1 ;;
  esac
done
rm -f WiredTiger WiredTiger.wt WiredTiger.lock WiredTiger.turtle WiredTiger.turtle.set WiredTiger.backup WiredTiger.basecfg \
  WiredTigerHS.wt WiredTigerLAS.wt _mdb_catalog.wt sizeStorer.wt storage.bson _repair_incomplete || exit 1
: >mongod.lock # mongod treats a non-empty lock file as a crash
rm -f .dbops-awaits-lock
