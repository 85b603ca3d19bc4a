package dev.dbops.kubernetes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
    @Test
    void aBackupUnderShXThatSourcesASecretShowsOnlyItsError() {
        assertThat(Redactor.quote("""
                + . /secrets/db.env
                + DB_PASS=hunter2
                DB_PASS="hunter2"
                /secrets/db.env: 3: hunter2: not found
                + pg_dump postgres://app:hunter2@pg/shop
                pg_dump: error: connection to server at "pg" (10.0.0.7), port 5432 failed: FATAL:  database "shop" does not exist
                """))
                .isEqualTo("it says: ...: not found | connection to server at \"pg\" (10.0.0.7), port 5432 failed:"
                        + " database \"shop\" does not exist");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            2030-01-05 10:00:00.1 UTC [7] FATAL:  could not open file "global/pg_filenode.map": Permission denied => could not open file "global/pg_filenode.map": Permission denied
            [7] FATAL:  could not access file "nope": No such file or directory => could not access file "nope": No such file or directory
            [7] LOG:  invalid value for parameter "work_mem": "hunter2" => invalid value for parameter "work_mem"
            2030-01-05 CRITICAL: system ID mismatch, node pg-1 belongs to a different cluster: 1 != 2 => system ID mismatch, node pg-1 belongs to a different cluster
            1:M 05 Jan 2030 10:00:00.000 # Can't handle RDB format version 12 => Can't handle RDB format version 12
            2030-01-05T10:00:00Z 0 [ERROR] [MY-000067] [Server] unknown variable 'time_zone=hunter2'. => unknown variable 'time_zone=...'
            {"level":"fatal","msg":"discovery failed","error":"member 8e9e05c5 has already been bootstrapped"} => discovery failed: member 8e9e05c5 has already been bootstrapped
            {"s":"F","id":20573,"msg":"Wrong mongod version","attr":{"error":"UPGRADE PROBLEM: Found {a: 'hunter2'}"}} => Wrong mongod version: UPGRADE PROBLEM
            sh: 1: exec: patroni: not found => patroni: not found
            """)
    void aServersOwnErrorIsReadableAndHasNoValue(String line, String shown) {
        assertThat(Redactor.fatalErrors("starting\n" + line + "\nshutting down\n"))
                .contains(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[9] LOG:  duration: 5012.1 ms  statement: update cards set note = 'No space left on device'",
                "[9] STATEMENT:  select 1,\n\tcould not open file \"4111111111111111\"",
                "[9] ERROR:  invalid value for parameter \"work_mem\": \"x\"",
                "[9] FATAL:  the database system is starting up",
                "[9] FATAL:  password authentication failed for user \"ana\"",
                "[ERROR] [MY-010584] [Repl] Duplicate entry 'ana@example.com' for key 'users.email', Error_code: 1062",
                "{\"s\":\"I\",\"msg\":\"Slow query\",\"attr\":{\"command\":{\"note\":\"Fatal assertion\"}}}",
                "{\"s\":\"I\",\"msg\":\"Connection ended\",\"attr\":{\"error\":\"Connection refused\"}}",
                "INFO: no action. I am (pg-1), a secondary, and following a leader (pg-0)",
                "Ready to accept connections"
            })
    void aClientsTroubleOrARoutineLineDoesNotExplainAMembersFailure(String log) {
        assertThat(Redactor.fatalErrors(log)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ERROR 1062 (23000) at line 1: Duplicate entry 'hunter2' for key 'cards.PRIMARY'",
                "Duplicate entry 'a' for key could not open file \"hunter2\"' for key 'PRIMARY'",
                "E11000 duplicate key error dup key: { a: \"Data directory hunter2 not found\" }",
                "ERROR 1049 (42000): Unknown database 'hunter2'",
                "could not translate host name \"hunter2@pg\" to address",
                "could not open file \"postgres://a:hunter2@b/c\"",
                "archive command failed with exit code 1; the command was: KEY=hunter2 wal-g",
                "Bad directive or wrong number of arguments\n>>> 'requirepass hunter2 x'"
            })
    void anErrorIsShownWithoutTheDataInIt(String output) {
        assertThat(Redactor.errors(output)).get().asString().doesNotContain("hunter2");
    }

    @Test
    void aScriptCanVouchForALineButAServersLogCannot() {
        String output = "+ echo 'dbops: the bucket is full' hunter2\ndbops: the bucket is full\n";

        assertThat(Redactor.quote(output)).isEqualTo("it says: the bucket is full");
        assertThat(Redactor.fatalErrors(output)).isEmpty();
    }

    @Test
    void whatIsNotRecognisedIsSaidToBeWithheld() {
        assertThat(Redactor.quote("hunter2")).contains("not shown").doesNotContain("hunter2");
        assertThat(Redactor.line("hunter2")).contains("not shown").doesNotContain("hunter2");
        assertThat(Redactor.quote("\n")).isEqualTo("it printed nothing");
    }

    @Test
    void aSecretAnywhereAroundAnErrorNeverComesOut() {
        List<String> pieces = List.of(
                "hunter2",
                "KEY=hunter2",
                "'hunter2'",
                "\"hunter2\"",
                "{",
                "\n",
                "\n+",
                "FATAL: ",
                ":",
                "not found",
                "Permission denied",
                "could not open file \"a\"",
                "Duplicate entry 'hunter2' for key",
                "unknown variable 'a=hunter2'",
                "exit code 1");
        Random random = new Random(7);
        for (int round = 0; round < 500; round++) {
            String output =
                    random.ints(8, 0, pieces.size()).mapToObj(pieces::get).collect(joining(" "));

            assertThat(Redactor.quote(output) + Redactor.fatalErrors(output))
                    .as(output)
                    .doesNotContain("hunter2");
        }
    }
}
