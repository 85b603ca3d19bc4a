# Prints Redis' INFO, and the mtime and inode of its data files. Prints no key names. Runs after login.sh.

# configured_as SETTING DEFAULT: prints a Redis setting's value, or DEFAULT if CONFIG is disabled or the setting does not exist.
configured_as() {
  value=$(call 127.0.0.1 "${port?}" CONFIG GET "$1" | sed -n "1{/^$1\$/!q;};2p")
  echo "${value:-$2}"
}

stamp() {
  if [ -e "$2" ]; then echo "$1:$(stat -c %Y-%i "$2" 2>/dev/null)"; else echo "$1:none"; fi
}

echo @files
directory=$(configured_as dir '')
if [ -d "$directory" ] && [ -x "$directory" ]; then
  stamp snapshot "$directory/$(configured_as dbfilename dump.rdb)"
  stamp manifest "$directory/$(configured_as appenddirname appendonlydir)/$(configured_as appendfilename appendonly.aof).manifest"
fi
echo @info
call 127.0.0.1 "$port" INFO all
