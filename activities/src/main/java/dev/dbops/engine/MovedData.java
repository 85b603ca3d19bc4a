package dev.dbops.engine;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Data that is on a persistent volume, but not where the next pod will look for it: a deploy has changed a mount, or a variable such as PGDATA. */
final class MovedData {
    private MovedData() {}

    /**
     * Ends a sentence that begins with the member's name.
     *
     * @param directories where it keeps its data; none where that is not known
     */
    static Optional<String> of(
            NextPod next, Pod pod, boolean outdated, Container container, List<String> directories, RealMounts real) {
        Map<String, String> variables = new TreeMap<>(real.variables());
        variables
                .values()
                .removeIf(path -> !Storage.outlivesPod(pod, container, Optional.of(path))
                        || (!directories.isEmpty()
                                && directories.stream().noneMatch(directory -> Storage.isWithin(directory, path))));
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String nextPath = next.variable(next.container(container.getName()), variable.getKey())
                    .orElse(variable.getValue());
            if (!next.findsAgain(pod, container.getName(), variable.getValue(), nextPath)) {
                return Optional.of("keeps its data in " + variable.getValue() + ", but for its next pod "
                        + variable.getKey() + " leads elsewhere");
            }
        }
        Stream<String> paths = directories.isEmpty()
                ? container.getVolumeMounts().stream().map(VolumeMount::getMountPath)
                : directories.stream();
        // What admission has added to a pod that is up to date, it will add to the next.
        return paths.filter(path -> outdated && Storage.outlivesPod(pod, container, Optional.of(path)))
                .filter(path -> variables.values().stream()
                        .noneMatch(named -> Storage.isWithin(path, named) || Storage.isWithin(named, path)))
                .filter(path -> !next.findsAgain(pod, container.getName(), path, path))
                .map(path -> "keeps its data in " + path + ", where its next pod would have another volume, or none")
                .findFirst();
    }
}
