#!/usr/bin/env bash
# patroni.sh NAMESPACE switchover|restart: the quickest manual procedures that we know for e2e/clusters/patroni.yaml.
# They use no kubectl exec, talk straight to Patroni's API, and pause any PgBouncer in the namespace.
set -euo pipefail
export PGUSER=postgres PGPASSWORD=lab-only-password PGCONNECT_TIMEOUT=2
namespace=$1

k() { kubectl -n "$namespace" "$@"; }
api() { curl -s --noproxy '*' "$@"; }

look() {
  local name ip role app
  replicas=() poolers=()
  while IFS=, read -r name ip role app; do
    if [[ $app == pgbouncer ]]; then poolers+=("$ip")
    elif [[ $role == master ]]; then primary=$name primary_ip=$ip
    elif [[ $role == replica ]]; then replicas+=("$name") candidate=$name candidate_ip=$ip
    fi
  done < <(k get pods -o jsonpath='{range .items[*]}{.metadata.name},{.status.podIP},{.metadata.labels.role},{.metadata.labels.app}{"\n"}{end}')
}

console() {
  local ip jobs=()
  for ip in "${poolers[@]}"; do psql -h "$ip" -p 6432 -d pgbouncer -qc "$1" & jobs+=($!); done
  wait "${jobs[@]}"
}

await_streaming() { # await_streaming IP: until both replicas stream from it
  until [[ $(api "http://$1:8008/health" | grep -o '"streaming"' | wc -l) == 2 ]]; do sleep 0.05; done
}

switchover() {
  local service
  if ((${#poolers[@]})); then
    service=$(k get service pg-primary -o jsonpath='{.spec.clusterIP}')
    psql -h "$primary_ip" -qc checkpoint
    console PAUSE
  fi
  api -o /dev/null -d "{\"leader\": \"$primary\", \"candidate\": \"$candidate\"}" "http://$primary_ip:8008/switchover" &
  if ((${#poolers[@]})); then
    until [[ $(timeout 0.3 psql -h "$service" -Atc 'select inet_server_addr(), pg_is_in_recovery()' 2>/dev/null) == "$candidate_ip|f" ]]; do
      sleep 0.03
    done
    console RESUME
  fi
  until api -fo /dev/null "http://$candidate_ip:8008/primary"; do sleep 0.05; done
}

restart() {
  local replica
  for replica in "${replicas[@]}"; do
    k delete pod "$replica"
    await_streaming "$primary_ip"
  done
  until look; ((${#replicas[@]} == 2)); do sleep 0.05; done
  switchover
  k delete pod "$primary"
}

look
"$2"
await_streaming "$candidate_ip"
