# empty DIRECTORY: removes a member's data, holding mongod's own lock so that none starts on half of it.
cd "$1" || exit 1
command -v flock >/dev/null || { echo 'the image has no flock'; exit 1; }
owner=$(stat -c %u:%g .)
exec 9>>mongod.lock
chown "$owner" mongod.lock 2>/dev/null
touch .dbops-awaits-lock
flock -w 120 9 || { rm -f .dbops-awaits-lock; echo 'mongod did not stop, and nothing was removed'; exit 1; }
# Only what mongod made: a key or a configuration file may lie here too. It takes a lock file with content for a crash.
for entry in *; do
  case $entry in
    WiredTiger* | *.wt | storage.bson | journal | diagnostic.data | _tmp | _repair_incomplete) rm -rf "$entry" || exit 1 ;;
    *) [ ! -d "$entry" ] || [ -z "$(find "$entry/" -name '*.wt' | head -n 1)" ] || rm -rf "$entry" || exit 1 ;;
  esac
done
: >mongod.lock
rm -f .dbops-awaits-lock
