# shellcheck shell=sh disable=SC2154 # the caller sets $port
# Prints a Redis server's INFO, settings and ACL users, and the result of a test write. Runs after login.sh.
about=$(call 127.0.0.1 "$port" INFO all)
printf '@info\n%s\n@config\n' "$about"
call 127.0.0.1 "$port" --csv CONFIG GET '*'
echo @users
call 127.0.0.1 "$port" --csv ACL LIST
echo @directory # Redis' working directory is its data directory; needed if CONFIG is disabled
pid=$(printf '%s\n' "$about" | sed -n 's/^process_id:\([0-9]*\).*/\1/p')
readlink "/proc/$pid/cwd" 2>/dev/null
echo @pwd
pwd -P
echo @init # the process that gets SIGTERM. With shareProcessNamespace, that is Redis' ancestor with no parent, not PID 1.
while parent=$(sed -n 's/^PPid:[^0-9]*//p' "/proc/${pid:=1}/status" 2>/dev/null) && [ "${parent:-0}" != 0 ]; do pid=$parent; done
cat "/proc/$pid/comm" 2>/dev/null || cat /proc/1/comm
echo @write # SET XX on a missing key changes nothing, but Redis refuses it whenever it would refuse a real write
case $about in *role:master*) call 127.0.0.1 "$port" --csv SET dbops:write-probe 1 XX ;; esac
