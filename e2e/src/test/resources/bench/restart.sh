#!/usr/bin/env bash
# restart.sh NAMESPACE STATEFULSET FOLLOWS STEP_DOWN: a manual restart of three members whose primary has ordinal 2.
# FOLLOWS succeeds in a pod once it is a working replica. STEP_DOWN, in the primary's pod, returns once another has taken over.
set -euo pipefail
namespace=$1 follows=$3

replace() {
  kubectl -n "$namespace" delete pod "$1"
  until kubectl -n "$namespace" exec "$1" -- sh -c "$follows" >/dev/null 2>&1; do sleep 0.1; done
}

replace "$2-0"
replace "$2-1"
kubectl -n "$namespace" exec "$2-2" -- sh -c "$4"
replace "$2-2"
