-- Run with --force: the first three statements work on any MySQL or MariaDB, and the rest may need Group Replication.
SHOW GLOBAL VARIABLES WHERE Variable_name IN ('version', 'server_uuid', 'wsrep_on', 'skip_networking',
  'datadir', 'innodb_data_home_dir', 'innodb_log_group_home_dir', 'innodb_undo_directory', 'group_replication_group_name',
  'group_replication_single_primary_mode', 'group_replication_bootstrap_group', 'group_replication_member_weight');
SHOW GLOBAL STATUS WHERE Variable_name IN ('Innodb_redo_log_flushed_to_disk_lsn', 'Innodb_lsn_flushed',
  'wsrep_ready', 'wsrep_cluster_size', 'wsrep_cluster_state_uuid', 'wsrep_last_committed', 'wsrep_local_state_comment');
SELECT 'links', COUNT(*) FROM information_schema.PROCESSLIST WHERE COMMAND LIKE 'Binlog Dump%' OR USER = 'system user';
SELECT 'executed', REPLACE(@@global.gtid_executed, '\n', '');
USE performance_schema;
SELECT 'status', JSON_OBJECT(
  'uuid', @@server_uuid, 'version', @@version, 'port', @@port, 'clock', UNIX_TIMESTAMP(), 'group', @@group_replication_group_name,
  'readOnly', @@read_only = 1, 'offline', @@offline_mode = 1, 'sessionsReadOnly', @@global.transaction_read_only = 1, 'executed', @@global.gtid_executed,
  'received', COALESCE((SELECT RECEIVED_TRANSACTION_SET FROM replication_connection_status WHERE CHANNEL_NAME = 'group_replication_applier'), ''),
  'view', COALESCE((SELECT VIEW_ID FROM replication_group_member_stats WHERE MEMBER_ID = @@server_uuid), ''),
  'seats', (SELECT JSON_ARRAYAGG(JSON_OBJECT('uuid', MEMBER_ID, 'host', MEMBER_HOST, 'state', MEMBER_STATE, 'primary', MEMBER_ROLE = 'PRIMARY'))
    FROM replication_group_members WHERE MEMBER_ID <> ''),
  'backlog', (SELECT COUNT_TRANSACTIONS_IN_QUEUE + COUNT_TRANSACTIONS_REMOTE_IN_APPLIER_QUEUE FROM replication_group_member_stats WHERE MEMBER_ID = @@server_uuid),
  'applyingSeconds', (SELECT MAX(TIMESTAMPDIFF(SECOND, APPLYING_TRANSACTION_START_APPLY_TIMESTAMP, NOW()))
    FROM replication_applier_status_by_worker WHERE CHANNEL_NAME = 'group_replication_applier' AND APPLYING_TRANSACTION <> ''));
SET @role = (SELECT MEMBER_ROLE FROM replication_group_members WHERE MEMBER_ID = @@server_uuid AND MEMBER_STATE = 'ONLINE');
-- A statement's text may contain user data, so read only the kind of statement and its table.
SELECT 'ddl', JSON_ARRAYAGG(JSON_OBJECT('id', t.PROCESSLIST_ID, 'user', t.PROCESSLIST_USER, 'seconds', t.PROCESSLIST_TIME,
    'statement', IF(s.EVENT_NAME LIKE 'statement/sql/%', SUBSTRING_INDEX(s.EVENT_NAME, '/', -1), 'alter_table'),
    'table', (SELECT MIN(CONCAT(OBJECT_SCHEMA, '.', OBJECT_NAME)) FROM metadata_locks WHERE OWNER_THREAD_ID = t.THREAD_ID AND OBJECT_TYPE = 'TABLE'
      AND LOCK_TYPE IN ('SHARED_UPGRADABLE', 'SHARED_NO_WRITE', 'SHARED_NO_READ_WRITE', 'EXCLUSIVE') AND OBJECT_NAME NOT LIKE '#sql%')))
  FROM threads t LEFT JOIN events_statements_current s ON s.THREAD_ID = t.THREAD_ID AND s.END_EVENT_ID IS NULL AND s.NESTING_EVENT_LEVEL = 0
  WHERE @role = 'PRIMARY' AND t.PROCESSLIST_ID IS NOT NULL AND t.PROCESSLIST_COMMAND IN ('Query', 'Execute', 'Connect')
    AND (t.PROCESSLIST_STATE IN ('copy to tmp table', 'altering table')
      OR SUBSTRING_INDEX(s.EVENT_NAME, '/', -1) IN ('alter_table', 'create_index', 'drop_index', 'optimize', 'repair', 'analyze',
        'truncate', 'drop_table', 'drop_db', 'rename_table', 'alter_tablespace'))
  HAVING COUNT(*) > 0;
SELECT 'open', JSON_ARRAYAGG(JSON_OBJECT('id', t.PROCESSLIST_ID, 'user', t.PROCESSLIST_USER,
    'seconds', TIMESTAMPDIFF(SECOND, x.trx_started, CONVERT_TZ(NOW(), @@session.time_zone, 'SYSTEM')), 'rows', x.trx_rows_modified))
  FROM information_schema.INNODB_TRX x JOIN threads t ON t.PROCESSLIST_ID = x.trx_mysql_thread_id
  WHERE @role = 'PRIMARY' AND x.trx_rows_modified > 0
  HAVING COUNT(*) > 0;
-- Find out why the member left the group. Its last logged error often says only that it is leaving, so take the first of that burst.
SET @last = (SELECT MAX(LOGGED) FROM error_log WHERE @role IS NULL AND PRIO = 'Error' AND DATA LIKE 'Plugin group_replication reported%');
SELECT 'complaint', REPLACE(SUBSTRING_INDEX(DATA, 'reported: ', -1), '\n', ' ') FROM error_log
  WHERE @role IS NULL AND PRIO = 'Error' AND DATA LIKE 'Plugin group_replication reported%' AND LOGGED > @last - INTERVAL 2 SECOND ORDER BY LOGGED LIMIT 1;
