-- Run with --force: any MySQL or MariaDB answers the first two, and only one with Group Replication the rest.
SHOW GLOBAL VARIABLES WHERE Variable_name IN ('wsrep_on', 'skip_networking', 'group_replication_group_name',
  'group_replication_single_primary_mode', 'group_replication_bootstrap_group', 'group_replication_member_weight');
SELECT 'links', COUNT(*) FROM information_schema.PROCESSLIST WHERE COMMAND LIKE 'Binlog Dump%' OR USER = 'system user';
USE performance_schema;
SELECT 'status', JSON_OBJECT(
  'uuid', @@server_uuid, 'version', @@version, 'port', @@port, 'directory', @@datadir, 'clock', UNIX_TIMESTAMP(),
  'readOnly', @@read_only = 1, 'offline', @@offline_mode = 1, 'executed', @@global.gtid_executed,
  'received', COALESCE((SELECT RECEIVED_TRANSACTION_SET FROM replication_connection_status WHERE CHANNEL_NAME = 'group_replication_applier'), ''),
  'seats', (SELECT JSON_ARRAYAGG(JSON_OBJECT('uuid', MEMBER_ID, 'host', MEMBER_HOST, 'state', MEMBER_STATE, 'primary', MEMBER_ROLE = 'PRIMARY'))
    FROM replication_group_members WHERE MEMBER_ID <> ''),
  'backlog', (SELECT COUNT_TRANSACTIONS_IN_QUEUE + COUNT_TRANSACTIONS_REMOTE_IN_APPLIER_QUEUE FROM replication_group_member_stats WHERE MEMBER_ID = @@server_uuid),
  'applyingSeconds', (SELECT MAX(TIMESTAMPDIFF(SECOND, APPLYING_TRANSACTION_START_APPLY_TIMESTAMP, NOW()))
    FROM replication_applier_status_by_worker WHERE CHANNEL_NAME = 'group_replication_applier' AND APPLYING_TRANSACTION <> ''));
-- The last error is often only that the member is leaving, so the first of the last few seconds is taken.
SET @online = EXISTS (SELECT 1 FROM replication_group_members WHERE MEMBER_ID = @@server_uuid AND MEMBER_STATE = 'ONLINE');
SET @last = (SELECT MAX(LOGGED) FROM error_log WHERE NOT @online AND PRIO = 'Error' AND DATA LIKE 'Plugin group_replication reported%');
SELECT 'complaint', REPLACE(SUBSTRING_INDEX(DATA, 'reported: ', -1), '\n', ' ') FROM error_log
  WHERE NOT @online AND PRIO = 'Error' AND DATA LIKE 'Plugin group_replication reported%' AND LOGGED > @last - INTERVAL 2 SECOND ORDER BY LOGGED LIMIT 1;
