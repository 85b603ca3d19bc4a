package dev.dbops.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Hazard;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.reconfigure.Effect;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is made of the parser's reading: for a member's next start, for a draft, and for a rebuild. */
class OptionsTest {
    private static final String RUNNING = """
            variable\tdatadir\t/data/
            variable\tinnodb_undo_directory\t./
            variable\tsuper_read_only\tOFF
            variable\ttransaction_read_only\tOFF
            variable\tinnodb_force_recovery\t0
            option\tmax-connections
            option\tdefault-time-zone
            """;

    /** Lines are parted by semicolons, and a tab is written as a greater-than sign. */
    private static Options options(String lines) {
        return Options.of(RUNNING + lines.replace(';', '\n').replace('>', '\t'));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "given>--datadir=/data --super_read_only=ON --innodb_undo_directory=/data/ --skip_name_resolve | ``",
                "given>--datadir=/other | data-loss",
                "given>--datadir=/other;flag>--datadir;flag>/data | ``",
                "given>--loose-group-replication-bootstrap-group | data-loss",
                "flag>--group-replication-bootstrap-group=ON | data-loss",
                "given>--group_replication_bootstrap_group=ON;flag>--skip-group-replication-bootstrap-group | ``",
                "variable>persisted.group_replication_bootstrap_group>ON | data-loss",
                "given>--transaction_read_only=1 | blocks-writes",
                "given>--transaction_read_only=1;variable>persisted.transaction_read_only>OFF | ``",
                "given>--innodb_force_recovery=4 | blocks-writes",
                "exit>1;said>0 [ERROR] [MY-000067] [Server] unknown variable 'time_zone=+01:00'. | blocks-writes",
                "exit>1;said>0 [ERROR] [MY-010095] [Server] Failed to access directory | ``"
            })
    void aMembersNextStart(String lines, String codes) {
        assertThat(NextStart.compare(Examples.offline(0, "", ""), options(lines), true).stream()
                        .map(Hazard::code)
                        .collect(Collectors.joining(",")))
                .isEqualTo(codes);
    }

    private static void draft(String name, String value, String lines, boolean validBefore) {
        new DraftCheck(options(lines), Set.of("time_zone", "max_connections", "validate_password.length"))
                .require(
                        List.of(new SettingDiff(
                                null, "mysqld." + name, null, value, null, false, Effect.RELOAD, List.of())),
                        () -> validBefore);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "time_zone | exit>1 | did you mean default_time_zone?",
                "max_conections | exit>0 | did you mean max_connections?",
                "max_connections | given>--max_connections=9 --max-connections=7 | reads later sets it to 7",
                "max_connections | exit>1;said>[ERROR] unknown variable 'tokn=hunter2'. | unknown variable 'tokn=...'",
                "max_connections | exit>1;said>[ERROR] hunter2 | would not start"
            })
    void aDraftIsRefused(String name, String lines, String words) {
        assertThatThrownBy(() -> draft(name, "9", lines, true))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aSoundDraftPassesEvenWhereTheParserFailsForAnotherReason() {
        assertThatCode(() -> {
                    draft("max_connections", "9", "given>--max_connections=7 --max_connections=9 ;exit>1", false);
                    draft("validate_password.length", "9", "given>--loose-validate_password.length=9", true);
                })
                .doesNotThrowAnyException();
    }

    @Test
    void aMemberIsNotEmptiedWhereItsGroupsSettingsAreOnlyPersisted() {
        String persisted = "variable>persisted.group_replication_group_seeds>a:1";

        assertThat(Cloning.onlyPersisted(options(persisted))).isPresent();
        assertThat(Cloning.onlyPersisted(options(persisted + ";given>--group_replication_group_seeds=a:1")))
                .isEmpty();
    }

    @Test
    void norWhereAVolumeIsMountedBelowItsData() {
        Container container = new ContainerBuilder()
                .addNewVolumeMount()
                .withMountPath("/data/backups/")
                .endVolumeMount()
                .build();

        assertThat(Cloning.mountedBelow(container, "/data")).isPresent();
        assertThat(Cloning.mountedBelow(container, "/data/backups")).isEmpty();
    }
}
