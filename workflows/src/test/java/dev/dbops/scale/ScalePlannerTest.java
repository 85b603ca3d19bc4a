package dev.dbops.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Step;
import dev.dbops.scale.ScalePlanner.SetReplicas;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.MovePrimary;
import dev.dbops.temporal.FirstRelease;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ScalePlannerTest {
    @Property(seed = "3", tries = 300)
    void theCountMovesByOneAndThePrimaryLeavesADoomedMemberFirst(
            @ForAll @IntRange(min = 1, max = 7) int from,
            @ForAll @IntRange(min = 1, max = 7) int to,
            @ForAll @IntRange(max = 6) int ordinal) {
        int primary = ordinal % from;

        List<Step> steps =
                ScalePlanner.plan(Examples.healthy(primary, from), to, null).steps();

        int count = from;
        for (Step step : steps) {
            if (step instanceof SetReplicas change) {
                assertThat(change.from()).isEqualTo(count);
                count = change.to();
                assertThat(Math.abs(change.to() - change.from())).isOne();
            }
        }
        assertThat(count).isEqualTo(to);
        assertThat(steps.get(0) instanceof MovePrimary).isEqualTo(primary >= to);
        assertThat(steps).last().isInstanceOf(AwaitHealthy.class);
    }

    @Test
    void theFirstReleaseRefusedToScaleInWhereThatDeletesClaims() {
        Component component = Examples.healthy(0, 3, Workload.Trait.DELETES_CLAIMS_WHEN_SCALED);

        assertThatThrownBy(() -> FirstRelease.plans(() -> ScalePlanner.plan(component, 2, null)))
                .hasCauseInstanceOf(Refusal.class)
                .hasMessageContaining("db-2 would be lost");
    }

    @Test
    void thePlatformSaysWhichMemberLeavesFirst() {
        Component db = Examples.healthy(0, 3);
        List<Member> members = new ArrayList<>(db.members());
        Collections.reverse(members);

        assertThat(ScalePlanner.plan(new Component("db", db.workload(), db.database(), members), 2, null)
                        .steps()
                        .get(0)
                        .name())
                .isEqualTo("switch db over from db-0 to the best replica");
    }
}
