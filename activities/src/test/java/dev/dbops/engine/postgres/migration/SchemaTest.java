package dev.dbops.engine.postgres.migration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SchemaTest {
    @Test
    void theCopyDiffersInWhatItLacksChangesOrAddsButNotInWhatItsDeploymentMade() {
        Schema source = new Schema(Map.of(
                "same",
                object(1, 1, true),
                "lacking",
                object(1, 1, true),
                "changed",
                object(1, 1, true),
                "deployed",
                object(1, 1, true)));
        Schema copy = new Schema(Map.of(
                "same",
                object(1, 2, false),
                "changed",
                object(2, 1, false),
                "added",
                object(1, 1, false),
                "deployed",
                object(2, 2, true),
                "only deployed",
                object(1, 1, true),
                "schema public in shop",
                object(1, 1, false)));

        assertThat(source.differencesFrom(copy))
                .containsExactly(
                        "added is only in the copy",
                        "changed has [trait 1] in the source and [trait 2] in the copy",
                        "lacking is only in the source");
    }

    private static Schema.Definition object(long portable, long exact, boolean older) {
        return new Schema.Definition(List.of("common", "trait " + portable), exact, older);
    }
}
