# shellcheck shell=sh disable=SC2154
# Pauses and resumes PgBouncer. The file $record.PID records a pause by dbops, and is removed only once PgBouncer has resumed.
# Its lines: the start time, the PgBouncer process, the server addresses, the min_pool_size to restore, and the paused databases
# (none means all). A background process in the container resumes PgBouncer when the time limit passes.
: "${record?}"
trap '' HUP PIPE # a broken connection must not interrupt a resume

# A temporary server_login_retry, in seconds. PAUSE aborts server logins in progress, and PgBouncer would wait that long after RESUME.
eager=0.01

now() { # sets $clock to the uptime, in hundredths of a second
  read -r uptime _ </proc/uptime
  clock=${uptime%.*}${uptime#*.}
}

life=$pid.$(sed 's/.*) //' "/proc/$pid/stat" | cut -d ' ' -f 20)

command_databases() { # PAUSE|RESUME [PSQL_OPTION...]: runs the command for each database in $names. Uses exec: call it in a subshell.
  verb=$1
  shift
  while IFS= read -r name; do
    set -- "$@" -c "$verb${name:+ \"$name\"}"
  done <<NAMES
$(printf '%s\n' "$names" | sed 's/"/""/g')
NAMES
  ask "$@"
}

any_of_ours() { # succeeds if standard input names a database that we pause ($names, or any if that is empty)
  if [ -n "$names" ]; then grep -qFx -e "$names"; else grep -q .; fi
}

number() { # KEY: prints the numeric value of a PgBouncer setting, given the output of SHOW CONFIG on standard input
  columns key value | sed -n "s/^$1$tab\([0-9][0-9.e+]*\)\$/\1/p"
}

restore() { # KEY OURS BEFORE: sets a PgBouncer setting back to BEFORE, unless its value is no longer OURS
  [ -n "$3" ] && [ "$3" != "$2" ] && [ "$( (ask -c 'SHOW CONFIG') | number "$1")" = "$2" ] && (ask -c "SET $1 = '$3'")
} >/dev/null 2>&1

connected() {
  sockets | awk -v to=" $addresses " '$4 == "01" && index(to, " " $3 " ") { n++ } END { exit !n }'
}

resumed() {
  if [ "$way" != console ]; then # SIGUSR2 gives no reply, so assume that PgBouncer resumed unless it is shutting down
    [ -z "$names" ] && signal USR2 && sleep 0.05 && ! closing
  elif [ -n "$names" ]; then
    states=$(show DATABASES name paused)
    [ -n "$states" ] && ! printf '%s\n' "$states" | sed -n "s/${tab}1\$//p" | any_of_ours
  else
    case $(show STATE key value) in
      *"paused${tab}no"*) ;;
      '') (ask -c RESUME) 2>&1 | grep -q 'not paused' ;; # PgBouncer before 1.19 has no SHOW STATE
      *) false ;;
    esac
  fi
}

resume() { # FILE: ends the pause that is recorded in FILE, and fails if PgBouncer is still paused
  { read -r began; read -r held; read -r addresses; read -r minimum; names=$(cat); } 2>/dev/null <"$1" || return 0
  if [ "$held" != "$life" ]; then
    rm -f "$1"
    printf 'absent\t\n'
    return
  fi
  retry=
  if [ "$way" = console ]; then
    retry=$(command_databases RESUME -c 'SHOW CONFIG' -c "SET server_login_retry = '$eager'" 2>/dev/null | number server_login_retry)
    [ -n "$retry" ] || way=signals # the admin console no longer answers, so fall back to signals
  fi
  now
  if resumed; then
    rm -f "$1"
    printf 'stall\t%s0\n' $((clock - began))
    restore min_pool_size 0 "$minimum"
    [ -z "$retry" ] || sleep 0.5 # give PgBouncer time to retry its logins, which it does three times a second
    restore server_login_retry "$eager" "$retry"
    return 0
  fi
  restore server_login_retry "$eager" "$retry"
  if ! closing; then
    printf 'paused\t\n'
  else
    printf 'closing\t\n'
    # A PgBouncer that is paused and shutting down will never serve again. End it with a second SIGTERM, so that clients move to another pod.
    [ -n "$names" ] || connected || signal TERM
  fi
  return 1
}

release() {
  for file in "$record".*; do
    [ ! -f "$file" ] || (resume "$file")
  done
  [ ! -f "$record-expired" ] || { cat "$record-expired"; rm "$record-expired"; }
}

watchdog() { # FILE UNTIL: resumes PgBouncer at the time UNTIL, if dbops has not done so by then
  exec </dev/null >/dev/null 2>&1 # detach, or the pod exec that started this process would never return
  trap '' TERM
  while [ -f "$1" ] && [ -d "/proc/$pid" ]; do
    now
    if [ "$clock" -ge "$2" ]; then
      printf 'expired\t\n' >"$record-expired"
      (resume "$1") >>"$record-expired"
    fi
    sleep 0.5
  done
}

await_logins() { # UNTIL: waits, at most until that time, for PgBouncer to finish its logins to PostgreSQL
  while show POOLS database sv_login | sed -n "s/${tab}[1-9][0-9]*\$//p" | any_of_ours; do
    now
    [ "$clock" -lt "$1" ] || break
    sleep 0.01
  done
}

busy() {
  if [ "$way" = console ]; then kill -0 "$pausing" 2>/dev/null; else connected; fi
}

hold() { # LIMIT DRAIN_LIMIT ADDRESSES [DATABASE...]: pauses PgBouncer for up to LIMIT s, if it drains within DRAIN_LIMIT s
  limit=$1 drain=$2 addresses=$3 names='' minimum=''
  shift 3
  release >/dev/null
  file=$record.$$
  if closing; then
    printf 'outcome\tclosing\n'
    return
  elif [ "$way" = none ] || { [ $# != 0 ] && [ "$way" != console ]; }; then
    fail "PgBouncer's console did not answer"
  elif [ $# != 0 ]; then
    states=$(show DATABASES name paused)
    [ -n "$states" ] || fail "PgBouncer's console did not answer"
    # Pause every requested database that is not already paused. An idle one that uses the "*" entry is not listed, but can be paused.
    names=$(printf '%s\n' "$@" | grep -Fxv -e "$(printf '%s\n' "$states" | sed -n "s/${tab}1\$//p")") ||
      { printf 'outcome\tpaused\n'; return; }
    # Save min_pool_size so that it can be set to 0: PgBouncer keeps filling a paused database's pool, and counts each login as failed.
    minimum=$( (ask -c 'SHOW CONFIG') 2>/dev/null | number min_pool_size | grep -vx 0)
  elif [ "$way" != console ] && ! connected; then
    printf 'outcome\tidle\n' # PgBouncer is idle or already paused; without the admin console we cannot tell which
    return
  fi
  now
  [ "$way" != console ] || await_logins $((clock + drain * 100))
  now
  printf '%s\n' "$clock" "$life" "$addresses" "$minimum" "$names" >"$file" || fail "${record%/*} cannot be written"
  watchdog "$file" $((clock + limit * 100 - 50)) &
  until=$((clock + drain * 100))
  if [ "$way" = console ]; then
    command_databases PAUSE ${minimum:+-c 'SET min_pool_size = 0'} >/dev/null 2>"$record-said" &
    pausing=$!
  else
    signal USR1
  fi
  while busy; do
    now
    if [ "$clock" -ge "$until" ]; then
      if [ "$way" = console ]; then
        show CLIENTS link database user addr application_name | sed -n "s/^[^$tab][^$tab]*/blocker/p"
        kill "$pausing"
        wait "$pausing"
      fi 2>/dev/null
      rm -f "$record-said"
      printf 'outcome\tblocked\n'
      release
      return
    fi
    sleep 0.01
  done
  said=
  [ "$way" != console ] || { said=$(cat "$record-said"); rm "$record-said"; }
  case $said in
    '') printf 'outcome\theld\n' ;;
    *'already suspended/paused'*) rm "$file"; restore min_pool_size 0 "$minimum"; printf 'outcome\tpaused\n' ;;
    *) release >/dev/null; fail 'PgBouncer rejected the PAUSE command' ;;
  esac
}
