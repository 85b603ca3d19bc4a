#!/bin/sh
# Starts a switchover with the temporal program and plain JSON, and waits for it: examples/switchover.sh shop pg
set -eu
[ $# = 2 ] || { echo "usage: $0 NAMESPACE CLUSTER" >&2; exit 2; }
id=switchover-$2-$(date +%s)

temporal workflow start --type Switchover --task-queue "${DBOPS_TASK_QUEUE:-dbops}" --workflow-id "$id" --input '{
  "target": {"namespace": "'"$1"'", "cluster": "'"$2"'"},
  "options": {"timeout": "PT5M", "pickUpWithin": "PT30S"}
}'

# Where it stands now
temporal workflow query --workflow-id "$id" --name status

# Waits for the end, and exits with 0 only if the operation succeeded
temporal workflow result --workflow-id "$id"
