# shellcheck shell=sh
# trace HOST PORT: connects as PgBouncer would, and prints both ends as /proc/net/tcp spells them. It then asks to cancel a
# query that does not exist. That needs no login, and makes the server hang up first, so the kernel of whichever pod was
# reached lists the connection for another minute.
ends() {
  # shellcheck disable=SC2012 # the names are numbers
  { ls -l "/proc/$1/fd"; cat /proc/net/tcp /proc/net/tcp6; } 2>/dev/null |
    awk '/socket:/ { gsub(/[^0-9]/, "", $NF); own[$NF] = 1 } $4 == "01" && $10 in own { print $2 "\t" $3; exit }'
}

dial() {
  # shellcheck disable=SC2016 # for bash to expand
  ! command -v bash >/dev/null ||
    exec bash -c 'exec 3<>"/dev/tcp/$1/$2" && head -c 16 >&3 && read -r -u 3' dbops-trace "$1" "$2"
  exec nc "$1" "$2"
}

trace() {
  pipe=$(mktemp -u "${scratch?}/dbops-trace.XXXXXX") && mkfifo "$pipe" || return
  dial "$1" "$2" <"$pipe" >/dev/null 2>&1 &
  caller=$! found='' tries=0
  exec 4>"$pipe"
  rm "$pipe"
  while [ -z "$found" ] && [ $((tries += 1)) -lt 100 ] && kill -0 "$caller" 2>/dev/null; do
    sleep 0.01
    found=$(ends "$caller")
  done
  if [ -n "$found" ]; then
    (printf '\000\000\000\020\004\322\026\056\000\000\000\000\000\000\000\000' >&4)
    while [ $((tries += 1)) -lt 200 ] && kill -0 "$caller" 2>/dev/null; do sleep 0.01; done
    printf 'trace\t%s\t%s\t%s\n' "$1" "$2" "$found"
  fi
  kill "$caller" 2>/dev/null
  wait "$caller"
}

command -v bash >/dev/null || command -v nc >/dev/null || { echo 'it has neither bash nor nc to try its route with' >&2; exit 1; }
