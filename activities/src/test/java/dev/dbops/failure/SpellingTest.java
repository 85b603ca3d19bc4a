package dev.dbops.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SpellingTest {
    @Test
    void aTypoGetsTheNearestNameAndNonsenseGetsNone() {
        List<String> names = List.of("work_mem", "shared_buffers", "wal_buffers");
        assertThat(Spelling.suggestion("shared_bufers", names)).contains("shared_buffers");
        assertThat(Spelling.suggestion("colour", names)).isEmpty();
    }
}
