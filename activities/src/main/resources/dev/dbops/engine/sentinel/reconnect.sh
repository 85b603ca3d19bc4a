# A Sentinel that dials a pod's old address hears nothing, and gives that 15 s before it looks the name up again. From Redis 7
# it can be hurried: for a moment, it drops the links that it already holds to be dead. It runs after login.sh.
period=$(call 127.0.0.1 "${port?}" SENTINEL DEBUG | sed -n '/^MIN-LINK-RECONNECT-PERIOD$/{n;p;}')
if [ "${period:-1}" -gt 1 ]; then
  trap '' HUP PIPE TERM
  call 127.0.0.1 "$port" SENTINEL DEBUG MIN-LINK-RECONNECT-PERIOD 1 >/dev/null
  sleep 0.3
  call 127.0.0.1 "$port" SENTINEL DEBUG MIN-LINK-RECONNECT-PERIOD "$period" >/dev/null
fi
echo hurried
