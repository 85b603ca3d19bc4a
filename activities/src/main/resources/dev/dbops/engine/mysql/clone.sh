# Clones $host:$port in the background. A clone needs a writable server, so the member first leaves the group and goes into offline_mode.
# Prints the server's error if the clone fails within a few seconds.
secret=$(printf '%s' "${password?}" | sed "s/[\\\\']/\\\\&/g")
words=$(mktemp) || exit 1
sql >"$words" 2>&1 <<E &
SET @first = GET_LOCK('dbops-clone', 0);
SET SESSION autocommit = IF(@first, 'ON', 'a clone is already under way');
SET GLOBAL clone_valid_donor_list = '${host?}:${port?}';
STOP GROUP_REPLICATION;
SET GLOBAL offline_mode = ON;
SET GLOBAL super_read_only = OFF;
CLONE INSTANCE FROM 'root'@'$host':$port IDENTIFIED BY '$secret';
E
clone=$!
for _ in 1 2 3 4 5 6 7 8 9 10; do
  kill -0 $clone 2>/dev/null || break
  sleep 1
done
cat "$words"
rm -f "$words"
