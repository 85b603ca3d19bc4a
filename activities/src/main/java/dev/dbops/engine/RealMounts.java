package dev.dbops.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dbops.attempt.Faults;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A running container's view of its files, which the pod's spec does not show: where paths lead through symbolic links, and the
 * volumes that the runtime has made for the image's VOLUME lines. Those go with the container, even below a PVC's mount.
 *
 * @param resolved by path, where it really leads
 * @param empty the mount points with nothing in them
 * @param variables those that name a directory
 */
record RealMounts(
        Map<String, String> resolved, List<String> imageVolumes, Set<String> empty, Map<String, String> variables) {
    /** For a container that has no shell to ask. */
    static final RealMounts AS_DECLARED = new RealMounts(Map.of(), List.of(), Set.of(), Map.of());

    private static final String SCRIPT = Scripts.read(RealMounts.class, "mounts.sh");
    private static final Duration LIMIT = Duration.ofSeconds(15);

    /** Where containerd, CRI-O and Docker keep an image's volumes. */
    private static final Pattern RUNTIMES_OWN =
            Pattern.compile(".*(/containers/\\p{XDigit}+/volumes/|/userdata/mounts/|/volumes/\\p{XDigit}{64}/_data).*");

    /** A container keeps its mounts for life. Whether they are empty matters only where the directories are unknown, and is then asked afresh. */
    private static final Cache<List<String>, RealMounts> KNOWN = CacheBuilder.newBuilder()
            .maximumSize(2000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    /** Empty if the container does not answer. */
    static Optional<RealMounts> ask(ComponentState state, Pod pod, Container container, List<String> directories) {
        List<String> paths = Stream.concat(
                        directories.stream(),
                        container.getVolumeMounts().stream().map(VolumeMount::getMountPath))
                .toList();
        Optional<List<String>> key = Pods.statuses(pod)
                .filter(status -> status.getName().equals(container.getName()) && !directories.isEmpty())
                .flatMap(status -> Stream.ofNullable(status.getContainerID()))
                .findFirst()
                .map(id -> Stream.concat(Stream.of(id), paths.stream()).toList());
        return key.map(KNOWN::getIfPresent).or(() -> {
            Optional<RealMounts> answer = run(state, pod, container, paths);
            key.ifPresent(known -> answer.ifPresent(mounts -> KNOWN.put(known, mounts)));
            return answer;
        });
    }

    private static Optional<RealMounts> run(ComponentState state, Pod pod, Container container, List<String> paths) {
        try {
            String arguments = paths.stream().map(Scripts::quote).collect(joining(" "));
            PodShell.Result result = Scripts.run(
                    state, pod, container.getName(), "mounts", "set -- " + arguments + "\n" + SCRIPT, LIMIT);
            return result.succeeded()
                    ? Optional.of(parse(result.output(), container))
                    : Optional.of(AS_DECLARED).filter(declared -> result.foundNoProgram());
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return Optional.empty();
        }
    }

    static RealMounts parse(String output, Container container) {
        Map<String, String> resolved = new HashMap<>();
        Map<String, String> roots = new TreeMap<>();
        Set<String> empty = new HashSet<>();
        Map<String, String> variables = new TreeMap<>();
        for (String[] fields : output.lines().map(line -> line.split("\t", -1)).toList()) {
            if (fields.length == 3 && fields[0].equals("path")) {
                resolved.put(fields[1], fields[2]);
            } else if (fields.length == 3 && fields[0].equals("variable")) {
                variables.put(fields[1], fields[2]);
            } else if (fields.length == 4 && fields[0].equals("mount")) {
                roots.put(fields[1], fields[2]);
                if (fields[3].equals("empty")) {
                    empty.add(fields[1]);
                }
            }
        }
        List<String> declared = container.getVolumeMounts().stream()
                .map(mount -> resolved.getOrDefault(mount.getMountPath(), mount.getMountPath()))
                .toList();
        List<String> imageVolumes = roots.keySet().stream()
                .filter(point -> !declared.contains(point)
                        && RUNTIMES_OWN
                                .matcher(requireNonNull(roots.get(point)))
                                .matches())
                .toList();
        return new RealMounts(resolved, imageVolumes, empty, variables);
    }

    String real(String path) {
        return resolved.getOrDefault(path, path);
    }
}
