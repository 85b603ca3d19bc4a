package dev.dbops.settings;

import java.util.List;
import java.util.Map;

/** Settings that a database keeps for the whole cluster by itself, such as Patroni's dynamic configuration. */
interface OwnStore {
    String name();

    Map<String, String> read(Console member);

    /** Stores the {@code after} of every edit in one write. */
    void write(Console member, List<Edit> edits);
}
