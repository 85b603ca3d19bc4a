package dev.dbops.e2e.charts;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A chart in the folder DBOPS_CHARTS, with our values from e2e/charts.
 *
 * @param persistence the value that has "enabled" and "storageClass" under it
 * @param flags for Helm, after our values
 */
record Chart(String name, String release, String persistence, List<String> flags) implements Subject.Deployer {
    static final Chart REDIS_HA = new Chart("redis-ha", "ha", "persistentVolume", List.of());
    static final Chart BITNAMI_REDIS = new Chart("redis", "bn", "replica.persistence", List.of());
    static final Chart BITNAMI_ETCD = new Chart("etcd", "kv", "persistence", List.of());

    static final Chart BITNAMI_MONGODB = new Chart("mongodb", "bn", "persistence", List.of());

    static final Chart BITNAMI_POSTGRESQL = new Chart("postgresql", "bn", "primary.persistence", List.of());
    static final Chart BITNAMI_MYSQL = new Chart("mysql", "bn", "primary.persistence", List.of());

    /** The storage class of a test that grows no volume. The lab serves any. */
    static final Optional<String> ANY_VOLUME = Optional.of("standard");

    /** Skips the test where that is absent. */
    static Path fetched(String path) {
        String folder = System.getenv("DBOPS_CHARTS");
        boolean present = folder != null && Files.exists(Path.of(folder, path));
        if (!present) {
            System.out.println("skipped: DBOPS_CHARTS names no folder with " + path);
        }
        assumeTrue(present, "DBOPS_CHARTS names no folder with " + path);
        return Path.of(folder, path);
    }

    Chart set(String... values) {
        return with(Stream.of(values).flatMap(value -> Stream.of("--set", value)));
    }

    /** With the values that docs/charts.md gives for leaving rollouts to dbops. */
    Chart rolledOutByDbops() {
        return with(Stream.of("-f", values(name + "-rollout")));
    }

    @Override
    public void deploy(Lab lab, Optional<String> storageClass) {
        set(storageClass.map(each -> persistence + ".storageClass=" + each).orElse(persistence + ".enabled=false"))
                .helm(lab, "install")
                .expect(0);
    }

    /** The next deploy of a release that was installed on {@link #ANY_VOLUME}. It forces nothing. */
    Shell.Result upgrade(Lab lab) {
        return set(persistence + ".storageClass=" + ANY_VOLUME.orElseThrow()).helm(lab, "upgrade");
    }

    private Shell.Result helm(Lab lab, String verb) {
        List<String> command = new ArrayList<>(
                List.of("helm", verb, release, fetched(name).toString(), "-n", lab.namespace, "-f", values(name)));
        command.addAll(flags);
        return Shell.run(Map.of(), "", command);
    }

    private Chart with(Stream<String> more) {
        return new Chart(
                name, release, persistence, Stream.concat(flags.stream(), more).toList());
    }

    private static String values(String file) {
        return Shell.ROOT.resolve("e2e/charts/" + file + ".yaml").toString();
    }
}
