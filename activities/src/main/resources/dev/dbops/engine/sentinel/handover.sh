# Switches the Redis primary over without losing a write: pause writes, compare offsets, fail over, demote. Runs after login.sh, in the
# background, so that it finishes even if the dbops worker dies. Prints one line: "moved", "no-login: WHY" or "failed: WHY".
# The caller sets: primary, candidate, followers and watcher (pod IPs; watcher is a Sentinel), port, watcher_port, master (the master name),
# candidate_id (its run_id), priority (its replica-priority), hold (ms to pause writes) and settle (ms to wait for an operator to react).

: "${primary?}" "${candidate?}" "${followers?}" "${watcher?}" "${port?}" "${watcher_port?}" "${master?}"
: "${candidate_id?}" "${priority?}" "${hold?}" "${settle?}"
set -f # servers' replies are split into words, and must not be globbed
lock=/dev/shm/dbops-handover

redis() { tls=$redis_tls user=$redis_user password=$redis_password && host=$1 && shift && call "$host" "$port" "$@"; }
sentinel() { tls=$sentinel_tls user=$sentinel_user password=$sentinel_password && call "$watcher" "$watcher_port" "$@"; }
info() { redis "$1" INFO replication | sed -n "s/^$2:\([^[:space:]]*\).*/\1/p"; }
is_primary() { case $(redis "$1" ROLE) in master*) ;; *) return 1 ;; esac; }
fail() { echo "failed: $*" && exit 1; }

# Sets $now to the time in milliseconds, from a monotonic clock.
tick() { read -r now _ </proc/uptime && now=$((${now%.*} * 1000 + 1${now#*.}0 - 1000)); }
before() { tick && [ "$now" -lt "$1" ]; }
rest() { [ "$1" -le 0 ] || sleep "$(($1 / 1000)).$(printf %03d $(($1 % 1000)))"; }

pause_writes() {
  answer=OK
  answer=$(redis "$primary" CLIENT PAUSE "$hold" WRITE)
  [ "$answer" = OK ]
}

resume_writes() {
  [ -z "$renewer" ] || { kill "$renewer" && wait "$renewer"; }
  redis "$primary" CLIENT UNPAUSE >/dev/null
}

give_up() {
  resume_writes
  fail "$*"
}

# Takes a lock file, so that a concurrent switchover cannot unpause the writes that this one has paused.
take_lock() {
  read -r self _ </proc/self/stat
  [ -w "${lock%/*}" ] || lock=${TMPDIR:-/tmp}/${lock##*/}
  tick && deadline=$((now + 45000))
  until (set -C && echo "$self" >"$lock"); do
    before "$deadline" || fail "another switchover holds $lock, or it cannot be written"
    sleep 0.2
    grep -q dbops-handover "/proc/$(cat "$lock")/cmdline" || rm -f "$lock"
  done
  trap 'rm -f "$lock"' EXIT
}

# look_up RUN_ID: sets $address, $address_port, $seen_priority and $age from that replica's entry in SENTINEL REPLICAS.
look_up() {
  # shellcheck disable=SC2046 # split the output into four arguments
  set -- $(sentinel SENTINEL REPLICAS "$master" | awk -v id="$1" '
    field == "" { field = $0; next }
    { seen[field] = $0 }
    field ~ /^(slave|replica)-priority$/ && seen["runid"] == id && seen["flags"] !~ /down|disconnected/ {
      print seen["ip"], seen["port"], $0, seen["info-refresh"]; exit }
    { field = "" }')
  address=${1:-} address_port=${2:-} seen_priority=${3:-} age=${4:-}
  case $age in *[!0-9]*) seen_priority= ;; esac # reject a non-numeric age, which shell arithmetic would run as an expression
}

# Sets $announced to the primary's address and port, as the Sentinel reports them to clients.
ask_for_primary() {
  # shellcheck disable=SC2046 # split the output into host and port
  set -- $(sentinel SENTINEL GET-MASTER-ADDR-BY-NAME "$master")
  announced=$*
  [ $# = 2 ]
}

# Waits until the Sentinel sees the candidate's new replica-priority. Sentinel polls every 10 s, which we shorten on Redis 7 and later.
await_fresh_view() {
  period=$(sentinel SENTINEL DEBUG | sed -n '/^INFO-PERIOD$/{n;p;}')
  [ -z "$period" ] || sentinel SENTINEL DEBUG INFO-PERIOD 1000 >/dev/null
  tick && deadline=$((now + 22000))
  while look_up "$candidate_id" && before "$deadline"; do
    [ "$seen_priority" = "$priority" ] && [ "$age" -lt 400 ] && break
    sleep 0.1
  done
  [ -z "$period" ] || sentinel SENTINEL DEBUG INFO-PERIOD "$period" >/dev/null
  [ "$seen_priority" = "$priority" ] || fail 'the Sentinel does not see the candidate as a replica that it could promote'
  case $(sentinel INFO sentinel) in *sentinel_tilt:0*) ;; *) fail 'the Sentinel is in TILT mode, or has stopped answering' ;; esac
  # The Sentinel only notices a promotion when it polls, once a second. Start pausing writes closer to its next poll, to keep the pause short.
  age_then=$((now - age)) && tick && rest $((age_then + 400 - now))
}

has_everything() {
  state=$(redis "$1" INFO replication)
  case $state in *master_link_status:up*"master_replid:$history"*) ;; *) return 1 ;; esac
  state=${state#*slave_repl_offset:}
  [ "${state%%[!0-9]*}" -ge "$offset" ]
}

pause_and_compare() {
  tick && too_late=$((now + hold / 2))
  pause_writes || fail "Redis would not pause writes, which needs version 6.2 and CLIENT PAUSE (${answer:-no answer})"
  state=$(redis "$primary" INFO replication)
  case $state in *role:master*master_replid:*master_repl_offset:*) ;; *) give_up 'the primary changed or stopped answering' ;; esac
  history=${state#*master_replid:} && history=${history%%[!0-9a-f]*}
  offset=${state#*master_repl_offset:} && offset=${offset%%[!0-9]*}
  until has_everything "$candidate"; do
    before "$too_late" || give_up "the candidate's replication did not deliver the last writes within $((hold / 2)) ms of pausing them"
    sleep 0.01
  done
  before "$too_late" || give_up 'the pause on writes was about to expire, so no failover was requested'
}

# Keeps renewing CLIENT PAUSE until the failover's outcome is known. If this script dies, the pause expires by itself.
renew_pause() {
  trap 'exit' TERM
  while kill -0 "$self"; do
    pause_writes
    rest $((hold / 4)) &
    wait $!
  done
}

# Sets $promoted to the replica that has become primary, and fails if there is none.
find_promoted() {
  for promoted in "$candidate" $followers; do is_primary "$promoted" && return; done
  promoted=
  return 1
}

# Sets $promoted from the primary address that the Sentinel reports, for when this pod cannot reach the promoted replica.
find_announced() {
  ask_for_primary && [ "$announced" != "$announced_before" ] || return 1
  promoted=$candidate
  [ "$announced" = "$address $address_port" ] || promoted=${announced% *} promoted_port=${announced#* }
}

await_promotion() {
  tick && deadline=$((now + 10000))
  until find_promoted; do
    state=$(sentinel SENTINEL MASTER "$master")
    case $state in *failover_in_progress* | '') ;; *)
      find_promoted || find_announced || give_up "the Sentinel did not fail over (${reply:-no answer})"
      return ;;
    esac
    before "$deadline" || { find_announced || end_stalled_failover; return; }
    sleep 0.02
  done
}

# Cancels a stalled Sentinel failover or, failing that, completes it by hand. Otherwise it could happen after writes have resumed.
end_stalled_failover() {
  if [ "$(sentinel SENTINEL RESET "$master")" = 1 ]; then
    sleep 0.5
    find_promoted || give_up 'the Sentinel promoted no replica within 10 s, so its failover was cancelled'
  else
    has_everything "$candidate" && redis "$candidate" REPLICAOF NO ONE >/dev/null
    find_promoted || give_up 'the Sentinel stopped answering, and the candidate could not be promoted'
  fi
}

demote() {
  if [ "$promoted" != "$candidate" ]; then
    look_up "$(redis "$promoted" INFO server | sed -n 's/^run_id:\([0-9a-f]*\).*/\1/p')"
  fi
  address=${address:-$promoted} address_port=${address_port:-$promoted_port}
  tick && deadline=$((now + 30000))
  until case $(redis "$primary" REPLICAOF "$address" "$address_port") in OK*) ;; *) false ;; esac do
    before "$deadline" || fail 'a replica was promoted, but the old primary would not follow it; writes that it takes now will be lost'
    sleep 0.05
  done
  kill "$renewer" && wait "$renewer"
  renewer=
  # Point the other replicas at the new primary ourselves, since the Sentinel would miss any that it has not discovered yet.
  for follower in $followers; do
    [ "$follower" = "$promoted" ] || redis "$follower" REPLICAOF "$address" "$address_port" >/dev/null
  done
}

# A Redis operator that briefly saw two primaries may demote the new primary, which would lose its writes. So keep writes paused
# until the roles have been stable for $settle ms, and promote the new primary again if the operator demotes it.
outlast_operator() {
  tick && calm=$((now + settle)) && deadline=$((now + 30000))
  while before "$calm"; do
    redis "$promoted" CLIENT PAUSE "$hold" WRITE >/dev/null
    pause_writes
    if ! is_primary "$promoted"; then
      before "$deadline" || fail 'an operator keeps changing who is primary; pause it, and check which member is primary'
      redis "$promoted" REPLICAOF NO ONE >/dev/null
      for follower in "$primary" $followers; do
        [ "$follower" = "$promoted" ] || redis "$follower" REPLICAOF "$address" "$address_port" >/dev/null
      done
      tick && calm=$((now + settle))
    fi
    sleep 0.05
  done
  redis "$promoted" CLIENT UNPAUSE >/dev/null
}

# Disconnect clients only once the Sentinel announces the new primary, so that they reconnect to it.
redirect_clients() {
  tick && deadline=$((now + hold / 2))
  while before "$deadline"; do
    ask_for_primary && [ "$announced" = "$address $address_port" ] && break
    sleep 0.02
  done
  redis "$primary" CLIENT KILL TYPE normal >/dev/null
  redis "$primary" CLIENT KILL TYPE pubsub >/dev/null
  resume_writes
  redis "$primary" CONFIG REWRITE >/dev/null # save the replica role, so that the old primary does not restart as a primary
}

hand_over() {
  renewer='' promoted_port=$port
  login "$primary" "$port" || { echo "no-login: ${trouble?}" && exit 1; }
  redis_tls=$tls redis_user=$user redis_password=$password
  login "$watcher" "$watcher_port" || { echo "no-login: ${trouble?}" && exit 1; }
  sentinel_tls=$tls sentinel_user=$user sentinel_password=$password
  take_lock
  [ "$(info "$primary" role)" != slave ] || { echo moved && exit; }
  ask_for_primary || fail "the Sentinel no longer monitors $master"
  announced_before=$announced
  await_fresh_view
  pause_and_compare
  renew_pause >/dev/null &
  renewer=$!
  reply=$(sentinel SENTINEL FAILOVER "$master")
  await_promotion
  [ "$settle" = 0 ] || redis "$promoted" CLIENT PAUSE "$hold" WRITE >/dev/null
  demote
  [ "$settle" = 0 ] || outlast_operator
  redirect_clients
  reached=$(info "$promoted" second_repl_offset)
  [ "$promoted" = "$candidate" ] || [ "${reached:-0}" -gt "$offset" ] ||
    fail "the Sentinel promoted $promoted instead of the candidate, and it was not seen to have the last writes"
  echo moved
}

trap '' HUP PIPE
hand_over 2>/dev/null &
wait $!
