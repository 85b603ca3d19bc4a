# A Sentinel waits 15 s on a pod's old address before it resolves the name again. From Redis 7, briefly shortening that period makes it
# drop dead connections now. Runs after login.sh.
period=$(call 127.0.0.1 "${port?}" SENTINEL DEBUG | sed -n '/^MIN-LINK-RECONNECT-PERIOD$/{n;p;}')
if [ "${period:-1}" -gt 1 ]; then
  trap '' HUP PIPE TERM
  call 127.0.0.1 "$port" SENTINEL DEBUG MIN-LINK-RECONNECT-PERIOD 1 >/dev/null
  sleep 0.3
  call 127.0.0.1 "$port" SENTINEL DEBUG MIN-LINK-RECONNECT-PERIOD "$period" >/dev/null
fi
echo hurried
