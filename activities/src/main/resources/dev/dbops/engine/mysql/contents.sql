-- Prints the statements that list each database and table. A table is listed once without its rows, in case it cannot be read.
-- @most is how many rows to count; beyond that, InnoDB's estimate is trusted only in part.
/*!80000 SET SESSION information_schema_stats_expiry = 0 */;
SET @system = '^(mysql|sys|information_schema|performance_schema|#.*|lost[+]found)$';
SELECT CONCAT('SELECT ''dbops-item ', HEX(schema_name), ',,,0'';') FROM schemata WHERE schema_name NOT REGEXP @system;
SELECT CONCAT('SELECT ''', item, '0'';', IF(counted,
    CONCAT('SELECT CONCAT(''', item, ''', ', IF(@most IS NULL, CONCAT('COUNT(*)) FROM ', quoted),
      CONCAT('IF(COUNT(*) < ', @most, ', COUNT(*), ', GREATEST(@most, estimate), ')) FROM (SELECT 1 FROM ', quoted, ' LIMIT ', @most, ') t')), ';'), ''))
  FROM (SELECT CONCAT('dbops-item ', HEX(table_schema), ',', HEX(table_name), ',,') AS item,
      CONCAT('`', REPLACE(table_schema, '`', '``'), '`.`', REPLACE(table_name, '`', '``'), '`') AS quoted,
      engine IN ('InnoDB', 'MyISAM', 'Aria', 'ROCKSDB', 'ARCHIVE', 'CSV') AS counted, FLOOR(IFNULL(table_rows, 0) * 0.4) AS estimate
    FROM tables WHERE table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') AND table_schema NOT REGEXP @system) own;
SELECT CONCAT('SELECT ''dbops-counter ', HEX(table_schema), ',', HEX(table_name), ',,', auto_increment, ''';')
  FROM tables WHERE auto_increment IS NOT NULL AND engine <> 'MEMORY' AND table_schema NOT REGEXP @system;
