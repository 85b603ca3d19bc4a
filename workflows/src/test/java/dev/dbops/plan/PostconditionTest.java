package dev.dbops.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Resources;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PostconditionTest {
    private static final Resources NONE = new Resources(Map.of(), Map.of());

    @Test
    void resourcesAreJudgedOnThePodsThoughNoPodIsOutdated() {
        Postcondition condition = new Postcondition.Runs(
                "db", new TemplateValue.Sizing("db", new Resources(Map.of("cpu", "2"), Map.of())));

        assertThat(condition.unmetBy(running("db:1", new Resources(Map.of("cpu", "1"), Map.of()))))
                .get()
                .asString()
                .contains("db-0 has requests cpu=1");
        assertThat(condition.unmetBy(
                        running("db:1", new Resources(Map.of("cpu", "2000m", "memory", "1Gi"), Map.of("cpu", "4")))))
                .isEmpty();
    }

    @Test
    void anImageThatAdmissionHasMirroredOrPinnedIsStillTheImage() {
        Postcondition condition =
                new Postcondition.Runs("db", new TemplateValue.Image("db", "example/db:2", List.of()));

        assertThat(condition.unmetBy(running("mirror.example/example/db:2@sha256:ab", NONE)))
                .isEmpty();
        assertThat(condition.unmetBy(running("example/db:20", NONE))).isPresent();
    }

    private static Component running(String image, Resources resources) {
        Component db = Examples.healthy(0, 1);
        Template pod = new Template(List.of(new Template.ContainerSpec("db", image, resources)), null, List.of());
        return new Component(
                "db", db.workload(), db.database(), List.of(db.members().get(0).surveyed(null, pod)));
    }
}
