package dev.dbops.e2e.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** One MySQL 8.4, with no option file mounted. */
class StandaloneMySqlTest extends Conformance {
    @Override
    protected Subject subject() {
        return PlainSubjects.mysql(PlainSubjects.ONE_MYSQL, "mysql-8.4", PlainSubjects.STANDALONE);
    }

    @Test
    void settingsAreCheckedFirstAndCanBeUndone() {
        database.isRefused("did you mean max_connections", "reconfigure", "--set", "max_conections=5");
        database.isRefused("pod template", "reconfigure", "--set", "innodb_buffer_pool_size=64M");

        String id = database.dbops("reconfigure", "--set", "long_query_time=2.5", "-o", "json")
                .expect(0)
                .json()
                .path("id")
                .asText();
        database.lab.byId("undo", id).expect(0);
        assertThat(PlainSubjects.MYSQL.setting(database.primaryOfWhole(), "long_query_time"))
                .isEqualTo("10.000000");
    }
}
