package dev.dbops.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.plan.Step.Skip;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MaterialChangeTest {
    @Test
    void rewordingAPlanDoesNotChangeItButAnotherStepOrASecondNoteOfAKindDoes() {
        Plan approved = plan("restart db-1", "db-1").note("a slot", "not-replicated");

        assertThat(between(approved, plan("replace the pod db-1", "db-1").note("one slot", "not-replicated")))
                .isEmpty();
        assertThat(between(approved, plan("restart db-2", "db-2"))).contains("it would now restart db-2");
        assertThat(between(approved, approved.note("a table", "not-replicated")))
                .contains("it has a new note (a table)");
    }

    private static Plan plan(String name, String member) {
        return Plan.of(new Skip(Label.of(name, "restart", member), ""));
    }

    private static Optional<String> between(Plan approved, Plan fresh) {
        return MaterialChange.between(approved, fresh, Label::key);
    }

    @Test
    void aKeyDoesNotDependOnTheNameOfAClass() {
        record Size(String component, int replicas) {}

        assertThat(Label.of("start", "start", List.of(new Size("db", 3)), List.of("db-0"))
                        .key())
                .isEqualTo("start [{\"component\":\"db\",\"replicas\":3}] [db-0]");
    }
}
