# empty DIRECTORY: removes a member's data. It is first moved aside, under a name that mysqld ignores, so that a server that
# starts meanwhile finds the directory whole or empty.
cd "$1" || exit 1
mkdir -p .dbops-discarded/$$ || exit 1
set --
for entry in *; do
  [ ! -e "$entry" ] || [ "$entry" = lost+found ] || set -- "$@" "./$entry"
done
[ $# = 0 ] || mv "$@" .dbops-discarded/$$ || exit 1
rm -rf .dbops-discarded
