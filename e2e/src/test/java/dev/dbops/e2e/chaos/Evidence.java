package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Saves what explains a violation, before the round's namespace and the run's Temporal are gone. */
final class Evidence {
    private Evidence() {}

    static void keep(Lab lab, Runs runs) {
        Path folder = Shell.ROOT.resolve("e2e/target/chaos-" + lab.namespace);
        try {
            Files.createDirectories(folder);
            Files.writeString(
                    folder.resolve("objects.yaml"),
                    kubectl(lab, "get sts,deployments,pods,services,jobs,leases -o yaml --show-managed-fields"));
            Files.writeString(folder.resolve("events.txt"), kubectl(lab, "get events --sort-by .lastTimestamp"));
            Files.writeString(
                    folder.resolve("pods.log"),
                    kubectl(lab, "logs -l !none --all-containers --prefix --tail 500 --ignore-errors"));
            for (String id : runs.ids()) {
                Files.writeString(
                        folder.resolve(id + ".status.json"),
                        lab.inProcess(List.of("status", id, "-o", "json")).all());
                Files.writeString(
                        folder.resolve(id + ".history.txt"), runs.history(id).toString());
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        System.out.println("evidence: " + folder);
    }

    private static String kubectl(Lab lab, String words) {
        return Shell.run(("kubectl -n " + lab.namespace + " " + words).split(" ", -1))
                .all();
    }
}
