# shellcheck shell=sh
# Two ways to probe a route, each visible on the pod that it reaches. Neither completes a login, so PostgreSQL runs no query.

dial() { # HOST PORT BYTES: sends that much of standard input, and prints the answer. Uses exec: call it in a subshell.
  # shellcheck disable=SC2016 # for bash to expand
  ! command -v bash >/dev/null ||
    exec bash -c 'exec 3<>"/dev/tcp/$1/$2" && head -c "$3" >&3 && exec cat <&3' dbops-trace "$@"
  exec nc "$1" "$2"
}

dial_tls() {
  case $1 in *:*) set -- "[$1]" "$2" ;; esac
  exec openssl s_client -quiet -starttls postgres -connect "$1:$2"
}

ends() {
  # shellcheck disable=SC2012 # the names are numbers
  { ls -l "/proc/$1/fd"; cat /proc/net/tcp /proc/net/tcp6; } 2>/dev/null |
    awk '/socket:/ { gsub(/[^0-9]/, "", $NF); own[$NF] = 1 } $4 == "01" && $10 in own { print $2 "\t" $3; exit }'
}

# trace HOST PORT: connects as PgBouncer would, and prints both ends as /proc/net/tcp spells them. It then asks to cancel a
# query that does not exist. That makes the server hang up first, so its kernel lists the connection for another minute.
trace() {
  pipe=$(mktemp -u "${scratch?}/dbops-trace.XXXXXX") && mkfifo "$pipe" || return
  dial "$1" "$2" 16 <"$pipe" >/dev/null 2>&1 &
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

begin_login() { # DIAL HOST PORT USER: prints the answer's first byte, and hangs up 5 s later
  (
    {
      { printf '\000\000\000\075\000\003\000\000user\000%s\000database\000postgres\000\000' "$4"; sleep 5; } | "$1" "$2" "$3" 61 &
      exec >/dev/null
      sleep 5
      kill $!
      wait
    } </dev/null 2>/dev/null &
  ) | head -c 1 | tr -cd RE
}

# knock HOST PORT USER: begins a login as a user of 28 letters who does not exist. A server that asks for the password (R)
# shows that name in a process title while it waits, even behind NAT. Others answer with an error (E).
knock() {
  answer=$(begin_login dial "$@")
  if [ "$answer" = E ] && command -v openssl >/dev/null && [ "$(begin_login dial_tls "$@")" = R ]; then
    answer=R
  fi
  printf 'knock\t%s\t%s\n' "$3" "$answer"
}

command -v bash >/dev/null || command -v nc >/dev/null ||
  { printf 'error\tit has neither bash nor nc to probe its route with\n'; exit 1; }
