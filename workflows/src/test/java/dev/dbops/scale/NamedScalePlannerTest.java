package dev.dbops.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Examples;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.plan.Step;
import java.util.List;
import org.junit.jupiter.api.Test;

class NamedScalePlannerTest {
    private static final List<String> NAMES = List.of("db-0", "db-1", "db-2", "db-3", "db-4");

    private static List<String> steps(
            Component component, List<String> alreadyOffline, List<String> offline, List<String> online) {
        ScaleRequest request =
                new ScaleRequest(Target.of("default", "db"), Options.DEFAULT, null, null, offline, online);
        return NamedScalePlanner.plan(request, component, new MemberNames(NAMES, alreadyOffline), replicas -> null)
                .steps()
                .stream()
                .map(Step::name)
                .toList();
    }

    @Test
    void thePrimaryMovesToAMemberThatStaysBeforeItIsTakenOffline() {
        assertThat(steps(Examples.healthy(0, 3), List.of(), List.of("db-1", "db-0"), List.of()))
                .containsExactly(
                        "switch db over from db-0, db-1 to the best replica",
                        "take db-0 offline",
                        "take db-1 offline",
                        "wait until db is healthy");
    }

    @Test
    void aPrimaryThatIsLastStaysWhenAnotherMemberIsNamed() {
        assertThat(steps(Examples.healthy(2, 3), List.of(), List.of("db-1"), List.of()))
                .containsExactly("take db-1 offline", "wait until db is healthy");
    }

    @Test
    void aMemberThatIsOfflineAlreadyCostsNoOtherItsPlace() {
        assertThat(steps(Examples.healthy(0, 2), List.of("db-2"), List.of("db-2"), List.of()))
                .containsExactly("remove db-2", "wait until db is healthy");
    }

    @Test
    void membersComeBackInTheOrderOfTheirNames() {
        assertThat(steps(Examples.healthy(0, 2), List.of("db-3", "db-2"), List.of(), List.of("db-3", "db-2")))
                .containsExactly("bring db-2 online", "bring db-3 online", "wait until db is healthy");
    }

    @Test
    void whatCannotBeDoneByNameIsRefused() {
        Component two = Examples.healthy(0, 2);

        assertThatThrownBy(() -> steps(two, List.of(), List.of("db-2"), List.of()))
                .hasMessageContaining("no member db-2; its members are db-0, db-1");
        assertThatThrownBy(() -> steps(two, List.of(), List.of("db-0", "db-1"), List.of()))
                .hasMessageContaining("use dbops stop");
        assertThatThrownBy(() -> steps(two, List.of("db-3"), List.of(), List.of("db-3")))
                .hasMessageContaining("members would be db-0, db-1, db-2");
    }
}
