# mongosh BYTES: runs that much of standard input as a script, which may read the rest. It gets a home of its own, so that it
# leaves no log among the data and reports to nobody.
command -v mongosh >/dev/null || exit 127
script=$(dd bs=1 count="$1" 2>/dev/null)
if home=$(mktemp -d 2>/dev/null); then
  trap 'rm -rf "$home"' EXIT
  mkdir -p "$home/.mongodb/mongosh"
  echo '{"enableTelemetry":false,"disableLogging":true}' >"$home/.mongodb/mongosh/config"
  export HOME="$home"
fi
mongosh --nodb --quiet --norc --eval "$script"
