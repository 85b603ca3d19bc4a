-- Prints the statements that list each database, table, trigger and counter. A table is listed once without its rows, in case it cannot be read.
-- One with more than about @most rows is not counted, and InnoDB's estimate, which can be far off, is trusted only in part.
/*!80000 SET SESSION information_schema_stats_expiry = 0 */;
SET @system = '^(mysql|sys|information_schema|performance_schema|#.*|lost[+]found)$';
SELECT CONCAT('SELECT ''dbops-item ', HEX(schema_name), ',,,0'';') FROM schemata WHERE schema_name NOT REGEXP @system;
SELECT CONCAT('SELECT ''', item, '0'';', CASE WHEN NOT stores_rows THEN ''
    WHEN table_rows > @most THEN CONCAT('SELECT ''', item, FLOOR(table_rows * 0.4), ''';')
    ELSE CONCAT('SELECT CONCAT(''', item, ''', COUNT(*)) FROM ', quoted, ';') END)
  FROM (SELECT CONCAT('dbops-item ', HEX(table_schema), ',', HEX(table_name), ',,') AS item, table_rows,
      CONCAT('`', REPLACE(table_schema, '`', '``'), '`.`', REPLACE(table_name, '`', '``'), '`') AS quoted,
      IFNULL(engine, '') IN ('InnoDB', 'MyISAM', 'Aria', 'ROCKSDB', 'ARCHIVE', 'CSV') AS stores_rows
    FROM tables WHERE table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') AND table_schema NOT REGEXP @system) own;
SELECT CONCAT('SELECT ''dbops-item ', HEX(trigger_schema), ',', HEX(event_object_table), ',', HEX(trigger_name), ',0'';')
  FROM triggers WHERE trigger_schema NOT REGEXP @system;
SELECT CONCAT('SELECT ''dbops-counter ', HEX(table_schema), ',', HEX(table_name), ',,', auto_increment, ''';')
  FROM tables WHERE auto_increment IS NOT NULL AND engine <> 'MEMORY' AND table_schema NOT REGEXP @system;
