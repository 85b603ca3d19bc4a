# shellcheck shell=sh
# Test connections that show which PostgreSQL pod a host name leads to. They never complete a login, so PostgreSQL runs no query.

dial() { # HOST PORT BYTES: sends BYTES of standard input over TCP, and prints the reply. Uses exec: call it in a subshell.
  # shellcheck disable=SC2016 # the inner bash expands these variables
  ! command -v bash >/dev/null ||
    exec bash -c 'exec 3<>"/dev/tcp/$1/$2" && head -c "$3" >&3 && exec cat <&3' dbops-trace "$@"
  exec nc "$1" "$2"
}

dial_tls() {
  case $1 in *:*) set -- "[$1]" "$2" ;; esac
  exec openssl s_client -quiet -starttls postgres -connect "$1:$2"
}

ends() {
  # shellcheck disable=SC2012 # parsing ls is safe here, since the file names are numbers
  { ls -l "/proc/$1/fd"; cat /proc/net/tcp /proc/net/tcp6; } 2>/dev/null |
    awk '/socket:/ { gsub(/[^0-9]/, "", $NF); own[$NF] = 1 } $4 == "01" && $10 in own { print $2 "\t" $3; exit }'
}

# trace HOST PORT [TICKS]: connects to PostgreSQL, and prints both addresses in the format of /proc/net/tcp. It sends a dummy cancel
# request so that the server closes first, which keeps the connection visible in the server's /proc/net/tcp for a minute (TIME_WAIT).
# Fails if there is no connection after TICKS hundredths of a second.
trace() {
  pipe=$(mktemp -u "${scratch?}/dbops-trace.XXXXXX") && mkfifo "$pipe" || return
  dial "$1" "$2" 16 <"$pipe" >/dev/null 2>&1 &
  caller=$! found='' tries=0
  exec 4>"$pipe"
  rm "$pipe"
  while [ -z "$found" ] && [ $((tries += 1)) -le "${3:-100}" ] && kill -0 "$caller" 2>/dev/null; do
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
  [ -n "$found" ]
}

# await_trace HOST PORT: like trace, for a Service that is about to get an endpoint. Until then it may drop a SYN, which TCP
# repeats only after a second, so connect anew many times. The last connection has time for a slow network.
await_trace() {
  attempts=0
  while [ $((attempts += 1)) -le 30 ]; do
    trace "$1" "$2" 3 && return
    sleep 0.01
  done
  trace "$1" "$2"
}

begin_login() { # DIAL HOST PORT USER: starts a PostgreSQL login, prints the reply's first byte, and disconnects 5 s later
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

# knock HOST PORT USER: starts a PostgreSQL login as a made-up, 28-character user, and prints R (password requested) or E (error).
# While PostgreSQL waits for the password, it shows the user name in a process title, which identifies the pod even behind NAT.
knock() {
  answer=$(begin_login dial "$@")
  if [ "$answer" = E ] && command -v openssl >/dev/null && [ "$(begin_login dial_tls "$@")" = R ]; then
    answer=R
  fi
  printf 'knock\t%s\t%s\n' "$3" "$answer"
}

command -v bash >/dev/null || command -v nc >/dev/null ||
  { printf 'error\tthe container has neither bash nor nc, which dbops needs to test the connection to PostgreSQL\n'; exit 1; }
