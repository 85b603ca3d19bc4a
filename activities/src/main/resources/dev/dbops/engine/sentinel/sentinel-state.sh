# Prints the Sentinel's INFO, ID, masters, peers and replicas, in sections that each begin with "@NAME". Runs after login.sh.
about=$(call 127.0.0.1 "${port?}" INFO)
printf '@info\n%s\n@id\n' "$about"
call 127.0.0.1 "$port" --csv SENTINEL MYID
echo @masters
call 127.0.0.1 "$port" --csv SENTINEL MASTERS
set -f # do not glob master names in the loop below
for name in $(printf '%s\n' "$about" | sed -n 's/^master[0-9]*:name=\([^,]*\),.*/\1/p'); do
  echo "@sentinels $name"
  call 127.0.0.1 "$port" --csv SENTINEL SENTINELS "$name"
  echo "@replicas $name"
  call 127.0.0.1 "$port" --csv SENTINEL REPLICAS "$name"
done
