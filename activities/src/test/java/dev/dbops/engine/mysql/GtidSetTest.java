package dev.dbops.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GtidSetTest {
    private static final List<String> SOURCES = List.of("aaaa-1", "bbbb-2", "aaaa-1:tag");

    @Test
    void inclusionIsThatOfTheSetsHoweverTheyAreSpelt() {
        Random random = new Random(1);
        int included = 0;
        for (int round = 0; round < 1000; round++) {
            Set<String> left = new HashSet<>();
            Set<String> right = new HashSet<>();
            GtidSet larger = GtidSet.of(draw(random, 12, left), draw(random, 12, left));
            GtidSet smaller = GtidSet.of(draw(random, 3, right));

            assertThat(larger.includes(smaller)).isEqualTo(left.containsAll(right));
            included += larger.includes(smaller) ? 1 : 0;
        }
        assertThat(included).isBetween(200, 900);
    }

    @Test
    void aTagHoldsForTheIntervalsAfterIt() {
        GtidSet set = GtidSet.of("AAAA-1:1-3:x:5:7-8:y:1");

        assertThat(set.includes(GtidSet.of("aaaa-1:x:7,\naaaa-1:2"))).isTrue();
        assertThat(set.includes(GtidSet.of("aaaa-1:5"))).isFalse();
    }

    private static String draw(Random random, int most, Set<String> members) {
        List<String> entries = new ArrayList<>();
        for (int count = random.nextInt(most); count > 0; count--) {
            String source = SOURCES.get(random.nextInt(SOURCES.size()));
            int first = 1 + random.nextInt(6);
            int last = first + random.nextInt(4);
            IntStream.rangeClosed(first, last).forEach(number -> members.add(source + "/" + number));
            entries.add(source + ":" + first + (first == last ? "" : "-" + last));
        }
        return String.join(",\n", entries);
    }
}
