package dev.dbops.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MySQL's prefix loose- is no part of an option's name. */
class LooseOptionsTest {
    private static final String TEXT = "[mysqld]\nloose-group_replication_member_expel_timeout = 5\nport = 1\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "group_replication_member_expel_timeout",
                "loose_group_replication_member_expel_timeout",
                "mysqld.loose-group-replication-member-expel-timeout"
            })
    void theLineIsChangedAndRemovedByEitherSpelling(String key) {
        ConfigFile file = ConfigFile.parse(Syntax.MYSQL, TEXT);

        assertThat(file.with(key, "9").text()).isEqualTo(TEXT.replace("5", "9"));
        assertThat(file.without(key).text()).isEqualTo("[mysqld]\nport = 1\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"loose-clone_max_concurrency", "clone_max_concurrency"})
    void aNewLineIsSpeltAsItWasAsked(String key) {
        assertThat(ConfigFile.parse(Syntax.MYSQL, TEXT).with(key, "2").text()).isEqualTo(TEXT + key + " = 2\n");
    }
}
