# Prints a server's replication status as "NAME: VALUE" lines. Runs after login.sh. Each version of MySQL and MariaDB
# knows only some of these statements. Error texts are left out, since they quote rows.
sql --force --column-names --vertical <<'END' | sed -nE 's/^ +//; s/Master/Source/g; s/Slave/Replica/g; s/^\*+ 1\. row.*/@/p; /^[A-Za-z_]+(Errno|Running|Log_File|Log_Pos|Id|UUID|Source|Delay): [A-Za-z0-9_.-]*$/p; /^(File|Position|own_[a-z]+): /p'
SELECT @@version own_version, @@server_id own_id, @@skip_networking OR @@bind_address <=> '127.0.0.1' own_local;
SELECT @@server_uuid own_uuid;
SELECT @@group_replication_group_name own_group;
SELECT @@global.wsrep_on own_galera;
SHOW BINARY LOG STATUS;
SHOW MASTER STATUS;
/*M! SHOW ALL SLAVES STATUS */;
SHOW REPLICA STATUS;
SHOW SLAVE STATUS;
END
