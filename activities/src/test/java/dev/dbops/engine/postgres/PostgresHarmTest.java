package dev.dbops.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Hazard;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.reconfigure.Effect;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresHarmTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            default_transaction_read_only | yes                       | ''    | on    | blocks-writes
            default_transaction_read_only | off                       | ''    | on    |
            fsync                         | 0                         | ''    | on    | data-loss
            full_page_writes              | off                       | ''    | on    | data-loss
            superuser_reserved_connections | 99                       | ''    | on    | blocks-writes
            superuser_reserved_connections | 10                       | ''    | on    |
            max_connections               | 22                        | ''    | on    | blocks-writes
            max_connections               | 50                        | ''    | on    |
            synchronous_standby_names     | nobody                    | ''    | on    | blocks-writes
            synchronous_standby_names     | nobody                    | ''    | local |
            synchronous_standby_names     | ANY 3 (*)                 | ''    | on    | blocks-writes
            synchronous_standby_names     | first 2 ("pg-1", "PG-2")  | ''    | on    |
            synchronous_standby_names     | gone, "pg-2"              | ''    | on    |
            synchronous_commit            | remote_apply              | gone  | off   | blocks-writes
            synchronous_commit            | remote_apply              | '*'   | off   |
            """)
    void aValueThatStopsOrLosesWritesIsAHazardBeforehand(
            String key, String value, String names, String commit, String code) {
        List<Hazard> hazards = PostgresHarm.of(
                List.of(new SettingDiff(null, key, null, value, null, false, Effect.RELOAD, List.of())),
                () -> Optional.of(new PostgresLogin.Session(
                        false,
                        false,
                        names,
                        commit,
                        List.of("pg-1", "pg-2"),
                        new PostgresLogin.Connections(100, 3, 20))));

        assertThat(hazards).extracting(Hazard::code).isEqualTo(code == null ? List.of() : List.of(code));
    }
}
