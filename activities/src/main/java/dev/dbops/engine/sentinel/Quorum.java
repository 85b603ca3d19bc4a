package dev.dbops.engine.sentinel;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether enough Sentinels are left to fail over by themselves. That takes their quorum, and a majority of them all. */
final class Quorum {
    private Quorum() {}

    /**
     * A lone Sentinel with a chart's quorum of 2 has never had one, and so has lost none.
     *
     * @param expected how many Sentinels their workload should have; 0 where that is not known
     */
    static Optional<String> lost(List<Watcher> watchers, int expected) {
        long answering = watchers.stream().filter(Watcher::answers).count();
        return watchers.stream()
                .flatMap(watcher -> watcher.watches().stream())
                .flatMap(watch -> {
                    long quorum = watch.master().number("quorum");
                    long all = Math.max(expected, watch.sentinels().size() + 1);
                    long left = Math.max(
                            answering,
                            1
                                    + watch.sentinels().stream()
                                            .filter(Fields::reachable)
                                            .count());
                    long needed = Math.max(quorum, expected / 2 + 1);
                    return left < needed && all >= needed
                            ? Stream.of("there is no quorum: " + left + " of " + all
                                    + " Sentinels answer, and a failover of " + watch.name() + " needs " + needed)
                            : Stream.empty();
                })
                .findFirst();
    }
}
