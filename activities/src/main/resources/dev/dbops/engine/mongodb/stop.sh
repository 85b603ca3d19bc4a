# Stops mongod once empty.sh is waiting for mongod.lock. If mongod stopped sooner, the container would restart on the old data.
rm -f "${directory?}/.dbops-awaits-lock"
(
  for _ in $(seq 120); do
    if [ -e "$directory/.dbops-awaits-lock" ]; then
      for process in /proc/[0-9]*; do
        [ "$(cat "$process/comm")" != mongod ] || kill "${process#/proc/}"
      done
      exit
    fi
    sleep 1
  done
) >/dev/null 2>&1 &
