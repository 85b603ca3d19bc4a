package dev.dbops.e2e.chaos;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The operations of a run, each with how often it is drawn beside the others. */
enum Verb {
    SWITCHOVER("switchover", 5),
    RESTART("restart", 2),
    STOP("stop", 1),
    RECONFIGURE("reconfigure", 1),
    RESIZE("resize", 1),
    UPGRADE("upgrade", 2),
    SCALE("scale", 1),
    REBUILD("rebuild", 1),
    /** After the primary has been taken away. */
    FAILOVER("failover", 3),
    /** While the primary is there, or only silent for a while. */
    NEEDLESS_FAILOVER("failover", 1),
    DRILL("backup", 1),
    RESTORE("restore", 1),
    MIGRATE("migrate", 1),
    /** No command: pods are evicted as kubectl drain does it, through the webhook. */
    EVICT("evict", 2),

    // These only follow one of the others.
    START("start", 0),
    BACKUP("backup", 0),
    REJOIN("failover", 0),
    WAY_BACK("migrate", 0),
    FINISH("migrate", 0);

    final String word;
    final int weight;

    Verb(String word, int weight) {
        this.word = word;
        this.weight = weight;
    }

    static List<Verb> drawn() {
        return Stream.of(values()).filter(verb -> verb.weight > 0).toList();
    }

    /** Whether the last release has it. */
    boolean released() {
        return compareTo(REBUILD) <= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
