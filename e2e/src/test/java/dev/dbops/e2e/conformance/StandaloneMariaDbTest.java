package dev.dbops.e2e.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** One MariaDB 10.11. */
class StandaloneMariaDbTest extends Conformance {
    @Override
    protected Subject subject() {
        return PlainSubjects.mysql(Manifest.of("mariadb"), "mariadb", PlainSubjects.STANDALONE);
    }

    @Test
    void settingsAreCheckedByTheServerItself() {
        database.isRefused("did you mean max_connections", "reconfigure", "--set", "max_conections=5");
        assertThat(database.dbops("reconfigure", "--set", "max_connections=many")
                        .expect(2)
                        .err())
                .contains("max_connections");
        assertThat(database.lab.dbops("clusters").out()).contains("-MariaDB");
    }
}
