package dev.dbops.e2e.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** One PostgreSQL 15, with no configuration file mounted. */
class StandalonePostgresTest extends Conformance {
    @Override
    protected Subject subject() {
        return PlainSubjects.postgres(PlainSubjects.ONE_POSTGRES, PlainSubjects.STANDALONE);
    }

    @Test
    void settingsAreCheckedFirstAndChangedWhereAlterSystemPutThem() {
        database.isRefused("did you mean work_mem", "reconfigure", "--set", "work_mme=64MB");
        database.isRefused("immutable", "reconfigure", "--set", "port=5433");
        Member server = database.primaryOfWhole();
        server.sh("psql -h /tmp -U postgres -c \"alter system set temp_buffers = '9MB'\" -c 'select pg_reload_conf()'");

        String id = database.dbops("reconfigure", "--set", "temp_buffers=12MB", "-o", "json")
                .expect(0)
                .json()
                .path("id")
                .asText();
        assertThat(subject().witness().setting(server, "temp_buffers")).isEqualTo("12MB");
        database.lab.byId("undo", id).expect(0);
        assertThat(subject().witness().setting(server, "temp_buffers")).isEqualTo("9MB");
    }

    @Test
    void aSettingThatKeepsTheServerFromStartingIsTakenOutOfItsDataDirectoryAgain() {
        String before = database.primaryOfWhole().sh("cat $PGDATA/postgresql.auto.conf");

        database.losesNothing(
                "a rollback",
                () -> assertThat(database.dbops(
                                        "reconfigure", "--set", "shared_buffers=4000GB", "--member-timeout", "75s")
                                .expect(1)
                                .all())
                        .doesNotContain("could not roll back"));

        assertThat(database.primaryOfWhole().sh("cat $PGDATA/postgresql.auto.conf"))
                .isEqualTo(before);
    }
}
