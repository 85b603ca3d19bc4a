# shellcheck shell=sh disable=SC2154,SC2086 # way, pid, pids and tab come from pgbouncer.sh
# Pauses and resumes. The file $record.PID stands for a pause that is ours: its first line is when it began, the second which
# PgBouncer it concerns, and any others the databases, where not all are paused. Whoever renames it away resumes, so that
# happens once. A process left in the container does so when the time is up.
: "${record?}"

now() { # in hundredths of a second
  read -r uptime _ </proc/uptime
  clock=${uptime%.*}${uptime#*.}
}

life=$pid.$(sed 's/.*) //' "/proc/$pid/stat" | cut -d ' ' -f 20)

command_databases() { # VERB FILE: one session for them all. Only in a subshell, which it becomes.
  verb=$1 names=$(sed '1,2d; s/"/""/g' "$2")
  set --
  while IFS= read -r name; do
    set -- "$@" -c "$verb${name:+ \"$name\"}"
  done <<NAMES
$names
NAMES
  ask "$@"
}

resume() { # FILE
  mv "$1" "$record-ending" 2>/dev/null || return 0
  { read -r began; read -r held; } <"$record-ending"
  if [ "$held" = "$life" ]; then
    if [ "$way" = console ]; then
      (command_databases RESUME "$record-ending") >/dev/null 2>&1
      [ $? != 2 ]
    else
      [ "$(wc -l <"$record-ending")" -eq 2 ] && kill -USR2 $pids
    fi || { mv "$record-ending" "$1"; return 1; }
    now
    printf 'stall\t%s0\n' $((clock - began))
  fi
  rm "$record-ending"
}

release() {
  for file in "$record".*; do
    resume "$file" || { echo 'PgBouncer could not be told to resume' >&2; exit 1; }
  done
  [ ! -f "$record-expired" ] || { cat "$record-expired"; rm "$record-expired"; }
}

keep() { # FILE UNTIL
  exec </dev/null >/dev/null 2>&1 # or the exec that started it would not end
  trap '' HUP PIPE TERM
  while [ -f "$1" ] && [ -d "/proc/$pid" ]; do
    now
    if [ "$clock" -ge "$2" ] && stall=$(resume "$1") && [ -n "$stall" ]; then
      printf '%s\nexpired\t\n' "$stall" >"$record-expired"
    fi
    sleep 0.5
  done
}

connected() { # to any of these addresses
  cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk -v to=" $1 " '$4 == "01" && index(to, " " $3 " ") { n++ } END { exit !n }'
}

busy() {
  if [ "$way" = console ]; then kill -0 "$pausing" 2>/dev/null; else connected "$addresses"; fi
}

hold() { # LIMIT DRAIN_LIMIT ADDRESSES [DATABASE...]
  limit=$1 drain=$2 addresses=$3 file=$record.$$ names=
  shift 3
  release >/dev/null
  if [ $# != 0 ]; then
    unpaused=$(show DATABASES name paused | sed -n "s/${tab}0\$//p")
    names=$(printf '%s\n' "$@" | grep -Fx -e "$unpaused") || { printf 'outcome\tpaused\n'; return; }
  elif [ "$way" != console ] && ! connected "$addresses"; then
    printf 'outcome\tidle\n' # or paused by someone else, which a signal cannot tell
    return
  fi
  now
  printf '%s\n' "$clock" "$life" ${names:+"$names"} >"$file" || exit
  keep "$file" $((clock + limit * 100 - 50)) &
  until=$((clock + drain * 100))
  if [ "$way" = console ]; then
    command_databases PAUSE "$file" >/dev/null 2>"$record-said" &
    pausing=$!
  else
    kill -USR1 $pids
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
    *'already suspended/paused'*) rm "$file"; printf 'outcome\tpaused\n' ;;
    *) release >/dev/null; printf '%s\n' "$said" >&2; exit 1 ;;
  esac
}
