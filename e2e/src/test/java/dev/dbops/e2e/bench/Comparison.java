package dev.dbops.e2e.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One row of the benchmark: dbops and its peer take turns, and each figure is compared by its medians. */
final class Comparison {
    private static final int RUNS = Integer.getInteger("e2e.runs", 5);

    private Comparison() {}

    static boolean wanted(String work) {
        return Pattern.compile(System.getProperty("e2e.only", ""), Pattern.CASE_INSENSITIVE)
                .matcher(work)
                .find();
    }

    record Peer(String name, Supplier<Map<String, Double>> work) {}

    /** Each side returns its figures by name. */
    static void run(String work, Supplier<Map<String, Double>> ours, Supplier<Map<String, Double>> peer) {
        run(work, ours, new Peer("", peer));
    }

    static void run(String work, Supplier<Map<String, Double>> ours, Peer... peers) {
        List<Map<String, Double>> ourRuns = new ArrayList<>();
        Map<Peer, List<Map<String, Double>>> peerRuns = new LinkedHashMap<>();
        for (int run = 0; run < RUNS; run++) {
            ourRuns.add(ours.get());
            for (Peer peer : peers) {
                peerRuns.computeIfAbsent(peer, first -> new ArrayList<>())
                        .add(peer.work().get());
            }
        }
        peerRuns.forEach(
                (peer, runs) -> print(peer.name().isEmpty() ? work : work + ", against " + peer.name(), ourRuns, runs));
    }

    private static void print(String work, List<Map<String, Double>> ourRuns, List<Map<String, Double>> peerRuns) {
        for (String figure : new TreeSet<>(ourRuns.get(0).keySet())) {
            double[] left = sorted(ourRuns, figure);
            double[] right = sorted(peerRuns, figure);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %s | %s | %s |%n",
                    work,
                    figure,
                    spread(left),
                    spread(right),
                    median(right) == 0 ? "" : String.format(Locale.ROOT, "%.2f", median(left) / median(right)));
        }
    }

    static Map<String, Double> timed(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return Map.of("seconds", (System.nanoTime() - start) / 1e9);
    }

    private static double[] sorted(List<Map<String, Double>> runs, String figure) {
        return runs.stream().mapToDouble(run -> run.get(figure)).sorted().toArray();
    }

    private static double median(double[] sorted) {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static String spread(double[] sorted) {
        return String.format(Locale.ROOT, "%.4g (%.4g to %.4g)", median(sorted), sorted[0], sorted[sorted.length - 1]);
    }
}
