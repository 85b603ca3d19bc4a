package dev.dbops.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Database;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Versions.Series;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.plan.Plan;
import dev.dbops.steps.CheckImage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UpgradeVersionsTest {
    private static final Versions SEVEN_TO_EIGHT = new Versions(new Series(7, 0), new Series(8, 0), "of its files");

    private static Plan upgrade(Versions opens, String image) {
        Component db = Examples.healthy(0, 3);
        Database limited = new Database(
                "test", Topology.QUORUM, "db", List.of(), Map.of(), opens, false, true, true, false, null, null);
        return TemplatePlanner.plan(
                new UpgradeRequest(Target.of("default", "db"), Options.DEFAULT, image, null, null),
                Examples.cluster(new Component("db", db.workload(), limited, db.members())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"db:6.0.19", "db:8.2", "host:5000/db:10.0-jammy"})
    void aVersionThatCannotOpenTheDataIsRefused(String image) {
        assertThatThrownBy(() -> upgrade(SEVEN_TO_EIGHT, image))
                .hasMessageContaining("only versions from 7.0 to 8.0 can open the data");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"db:7.0.14", "host:5000/db:8.0.3-debian-12-r0", "db:latest", "db:8", "host:5000/db", "db:2026.10"
            })
    void anyOtherImageIsAskedForItsVersionFirst(String image) {
        Plan plan = upgrade(SEVEN_TO_EIGHT, image);

        assertThat(plan.steps()).first().isEqualTo(new CheckImage("db", image));
        assertThat(plan.notes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "postgres:15, postgres:17, 17",
        "postgres:15.8, postgres:17-alpine, 17",
        "postgres:15-alpine, postgres:14@sha256:0, 14",
        "postgres:15.8, postgres:15,",
        "postgres:15.8, own/build:17,",
        "lab/databases:1, lab/databases:2,"
    })
    void aTagThatIsOnlyAMajorVersionCountsAmongTheSameImagesTags(String present, String image, Integer excluded) {
        assertThat(Versions.ofMajor(15, "").excludedMajor(present, image)).isEqualTo(Optional.ofNullable(excluded));
    }

    @Test
    void aVersionThatRewritesTheFilesHasAPointOfNoReturn() {
        Versions oneWay = new Versions(new Series(7, 0), null, "of its files", new Series(7, 0));

        assertThat(upgrade(oneWay, "db:8.0").warnings())
                .singleElement()
                .asString()
                .startsWith("point of no return: 'restart db-2'. Version 8.0");
        assertThat(upgrade(oneWay, "db:latest").warnings())
                .singleElement()
                .asString()
                .contains("If the image has a later version than 7.0");
        assertThat(upgrade(oneWay, "db:7.0.15").warnings()).isEmpty();
    }
}
