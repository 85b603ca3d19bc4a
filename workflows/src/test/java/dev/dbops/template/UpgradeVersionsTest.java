package dev.dbops.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Database;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Versions.Series;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Plan;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpgradeVersionsTest {
    private static Plan upgradeTo(String image) {
        Component db = Examples.healthy(0, 3);
        Versions opens = new Versions(new Series(7, 0), new Series(8, 0), "of its files");
        Database limited = new Database("test", Topology.QUORUM, "db", List.of(), null, null, null, null, opens);
        return TemplatePlanner.plan(
                new UpgradeRequest(Target.of("default", "db"), Options.DEFAULT, image, null, null),
                Examples.cluster(new Component("db", db.workload(), limited, db.members())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"db:6.0.19", "db:8.2", "host:5000/db:10.0-jammy"})
    void aVersionThatCannotOpenTheDataIsRefused(String image) {
        assertThatThrownBy(() -> upgradeTo(image))
                .hasMessageContaining("only versions from 7.0 to 8.0 can open the data");
    }

    @ParameterizedTest
    @ValueSource(strings = {"db:7.0.14", "host:5000/db:8.0.3-debian-12-r0"})
    void oneThatCanIsPlannedWithoutANote(String image) {
        assertThat(upgradeTo(image).notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"db:latest", "db:8", "host:5000/db", "db:2026.10"})
    void aTagThatDoesNotTellIsWarnedOf(String image) {
        assertThat(upgradeTo(image).notes())
                .singleElement()
                .extracting(Label::text)
                .asString()
                .contains("does not tell its version");
    }
}
