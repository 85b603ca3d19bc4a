package dev.dbops.pooler;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What a script printed: lines of fields between tabs, each beginning with what it tells. */
record Answer(String text) {
    /** The lines of this kind that have that many more fields. */
    List<List<String>> rows(String kind, int fields) {
        return text.lines()
                .map(Splitter.on('\t')::splitToList)
                .filter(row -> row.size() == fields + 1 && row.get(0).equals(kind))
                .map(row -> row.subList(1, row.size()))
                .toList();
    }

    Optional<String> value(String kind) {
        return rows(kind, 1).stream().map(row -> row.get(0)).findFirst();
    }

    boolean has(String kind) {
        return value(kind).isPresent();
    }

    Optional<Duration> stall() {
        return value("stall").map(Longs::tryParse).map(Duration::ofMillis);
    }
}
