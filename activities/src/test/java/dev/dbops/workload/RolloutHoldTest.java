package dev.dbops.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Resources;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.failure.Refusal;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RolloutHoldTest {
    private static final RolloutHold HOLD = new RolloutHold(RolloutHold.ANNOTATION, "strategy");
    private static final TemplateValue OLD = new TemplateValue.Image("db", "db:1", List.of());
    private static final TemplateValue NEW = new TemplateValue.Image("db", "db:2", List.of());

    @Test
    void aSecondWriteKeepsTheOriginalStrategyAndChangesNothing() {
        for (Object strategy :
                Arrays.asList("unsupervised", new StatefulSetUpdateStrategy(null, "RollingUpdate"), null)) {
            HasMetadata held =
                    annotated(HOLD.content(annotated(null), strategy, OLD, NEW).toString());

            assertThat(HOLD.savedStrategy(held)).isEqualTo(Payloads.json().valueToTree(strategy));
            assertThat(HOLD.content(held, "OnDelete", OLD, NEW)).isEqualTo(HOLD.saved(held));
        }
    }

    @Test
    void aValueThatSomeoneElseHasSetSinceIsKeptIfTheAppliedOneIsKnown() {
        HasMetadata held =
                annotated(HOLD.content(annotated(null), "any", OLD, NEW).toString());
        HasMetadata withoutApplied =
                annotated(HOLD.content(annotated(null), "any", OLD, null).toString());

        assertThat(HOLD.fallback(annotated(null), template("db:2"))).isNull();
        assertThat(HOLD.fallback(held, template("db:2"))).isEqualTo(OLD);
        assertThat(HOLD.fallback(held, template("db:3"))).isEqualTo(new TemplateValue.Image("db", "db:3", List.of()));
        assertThat(HOLD.fallback(withoutApplied, template("db:3"))).isEqualTo(OLD);
    }

    @Test
    void anUnreadableAnnotationIsRefused() {
        for (String text : List.of("{", "{}", "{\"fallback\": {}}")) {
            assertThatThrownBy(() -> HOLD.fallback(annotated(text), template("db:2")))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("on StatefulSet db cannot be read");
        }
    }

    private static HasMetadata annotated(String text) {
        return new StatefulSetBuilder()
                .withNewMetadata()
                .withName("db")
                .addToAnnotations(RolloutHold.ANNOTATION, text)
                .endMetadata()
                .build();
    }

    private static Template template(String image) {
        return new Template(
                List.of(new Template.ContainerSpec("db", image, new Resources(Map.of(), Map.of()))), null, List.of());
    }
}
