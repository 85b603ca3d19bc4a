package dev.dbops.e2e.chaos;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("core")
class ShortChaosTest {
    @Test
    void aFewOperationsUnderFaultsBreakNoRule() throws Exception {
        new Chaos(1, 9, List.of(Subject.values())).run();
    }
}
