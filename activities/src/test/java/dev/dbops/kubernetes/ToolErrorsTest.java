package dev.dbops.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolErrorsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "pg_dump: error: connection to server at \"pg\" (10.0.0.1), port 5432 failed: FATAL:  database \"shpo\" does not exist",
                "pg_dump: [archiver (db)] connection to database \"shop\" failed",
                "pg_restore: error: could not read from input file: end of file",
                "psql:/dumps/a.sql:90: ERROR:  missing data for column \"note\"",
                "mysqldump: Got error: 1045: Access denied for user 'root'@'10.0.0.2' (using password: YES) when trying to connect",
                "mariadb-dump: Got errno 28 on write",
                "ERROR 1064 (42000) at line 30: You have an error in your SQL syntax",
                "gzip: stdout: No space left on device",
                "sh: 1: pg_dmp: not found",
                "sh: 1: cannot create /nodir/x.sql: Directory nonexistent",
                "Killed",
                "/scripts/backup.sh: line 4:    17 Killed                  pg_dump shop"
            })
    void aToolsErrorIsFoundAndCanBeQuoted(String line) {
        assertThat(ToolErrors.isError(line)).isTrue();
        assertThat(Redactor.errors(line)).isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pg_dump: dumping contents of table \"public.error\"",
                "Killed the old sessions",
                "pg_dump: warning: there are circular foreign-key constraints on this table:",
                "mysqldump: [Warning] Using a password on the command line interface can be insecure.",
                "mysqldump: Error: 'Access denied; you need (at least one of) the PROCESS privilege(s) for this operation' when trying to dump tablespaces",
                "psql:all.sql:14: ERROR:  role \"postgres\" already exists",
                "+ grep -q 'pg_dump: error:' log"
            })
    void whatAWholeDumpLogsIsNoError(String line) {
        assertThat(ToolErrors.isError(line)).isFalse();
    }
}
