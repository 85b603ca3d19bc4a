# Makes a Sentinel reconnect to replaced pods now, instead of trying their old IPs for 15 s, by briefly lowering its
# MIN-LINK-RECONNECT-PERIOD (Redis 7 and later). Runs after login.sh.
period=$(call 127.0.0.1 "${port?}" SENTINEL DEBUG | sed -n '/^MIN-LINK-RECONNECT-PERIOD$/{n;p;}')
if [ "${period:-1}" -gt 1 ]; then
  trap '' HUP PIPE TERM
  call 127.0.0.1 "$port" SENTINEL DEBUG MIN-LINK-RECONNECT-PERIOD 1 >/dev/null
  sleep 0.3
  call 127.0.0.1 "$port" SENTINEL DEBUG MIN-LINK-RECONNECT-PERIOD "$period" >/dev/null
fi
echo hurried
