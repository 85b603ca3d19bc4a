# shellcheck shell=sh disable=SC2154 # port is given
# Prints how the server on this port is set up, and whether it takes writes. It runs after login.sh.
about=$(call 127.0.0.1 "$port" INFO all)
printf '@info\n%s\n@config\n' "$about"
call 127.0.0.1 "$port" --csv CONFIG GET '*'
echo @users
call 127.0.0.1 "$port" --csv ACL LIST
echo @directory # for a server that does not allow CONFIG
readlink "/proc/$(printf '%s\n' "$about" | sed -n 's/^process_id:\([0-9]*\).*/\1/p')/cwd" 2>/dev/null
echo @pwd
pwd -P
echo @init
cat /proc/1/comm
echo @write # XX sets only a key that exists, so this changes nothing, and is refused as a real write would be
case $about in *role:master*) call 127.0.0.1 "$port" --csv SET dbops:write-probe 1 XX ;; esac
