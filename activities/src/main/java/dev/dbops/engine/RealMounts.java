package dev.dbops.engine;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What the pod spec does not show about a running container's files: symbolic links, and the anonymous volumes that the runtime creates for
 * the image's VOLUME lines. An anonymous volume is deleted with its container, even if it is inside a PVC's mount.
 *
 * @param resolved each path with its symbolic links resolved
 * @param empty the mount points that contain no files
 * @param variables the environment variables whose value is a directory
 */
record RealMounts(
        Map<String, String> resolved, List<String> imageVolumes, Set<String> empty, Map<String, String> variables) {
    /** Used when a container has no shell to inspect it with: assumes that its only mounts are those in the pod spec. */
    static final RealMounts AS_DECLARED = new RealMounts(Map.of(), List.of(), Set.of(), Map.of());

    private static final String SCRIPT = Scripts.read(RealMounts.class, "mounts.sh");
    private static final Duration LIMIT = Duration.ofSeconds(15);

    /** Matches the host paths where containerd, CRI-O and Docker keep the anonymous volumes for an image's VOLUME lines. */
    private static final Pattern IMAGE_VOLUME_ROOT =
            Pattern.compile(".*(/containers/\\p{XDigit}+/volumes/|/userdata/mounts/|/volumes/\\p{XDigit}{64}/_data).*");

    /**
     * Caches mounts by container ID, since they never change. Whether a mount is empty can change, but that matters only when the data
     * directories are unknown, and then the cache is not used.
     */
    private static final Cache<List<?>, RealMounts> CACHE = CacheBuilder.newBuilder()
            .maximumSize(2000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    /** Inspects the mounts inside a running container. Returns empty if the container does not respond. */
    static Optional<RealMounts> ask(ComponentState state, Pod pod, Container container, List<String> directories) {
        List<String> paths = new ArrayList<>(directories);
        container.getVolumeMounts().forEach(mount -> paths.add(mount.getMountPath()));
        Optional<String> id = Pods.statuses(pod)
                .filter(status -> status.getName().equals(container.getName()) && !directories.isEmpty())
                .findFirst()
                .map(ContainerStatus::getContainerID);
        RealMounts cached = id.isEmpty() ? null : CACHE.getIfPresent(List.of(id.get(), paths));
        if (cached != null) {
            return Optional.of(cached);
        }
        Optional<RealMounts> answer = Probes.attempt(() -> run(state, pod, container, paths), why -> Optional.empty());
        if (id.isPresent() && answer.isPresent()) {
            CACHE.put(List.of(id.get(), paths), answer.get());
        }
        return answer;
    }

    private static Optional<RealMounts> run(ComponentState state, Pod pod, Container container, List<String> paths) {
        String script = "set -- " + Scripts.quote(paths) + "\n" + SCRIPT;
        PodShell.Result result = Scripts.run(state, pod, container.getName(), "mounts", script, LIMIT);
        if (result.succeeded()) {
            return Optional.of(parse(result.output(), container));
        }
        return result.foundNoProgram() ? Optional.of(AS_DECLARED) : Optional.empty();
    }

    static RealMounts parse(String output, Container container) {
        Map<String, String> resolved = new HashMap<>();
        List<String> ofRuntime = new ArrayList<>();
        Set<String> empty = new HashSet<>();
        Map<String, String> variables = new TreeMap<>();
        for (String[] fields : output.lines().map(line -> line.split("\t", -1)).toList()) {
            if (fields.length == 3 && fields[0].equals("path")) {
                resolved.put(fields[1], fields[2]);
            } else if (fields.length == 3 && fields[0].equals("variable")) {
                variables.put(fields[1], fields[2]);
            } else if (fields.length == 4 && fields[0].equals("mount")) {
                ofRuntime.remove(fields[1]); // the last mount on a mount point hides the earlier ones
                if (IMAGE_VOLUME_ROOT.matcher(fields[2]).matches()) {
                    ofRuntime.add(fields[1]);
                }
                if (fields[3].equals("empty")) {
                    empty.add(fields[1]);
                }
            }
        }
        for (VolumeMount declared : container.getVolumeMounts()) {
            ofRuntime.remove(resolved.getOrDefault(declared.getMountPath(), declared.getMountPath()));
        }
        return new RealMounts(resolved, ofRuntime.stream().sorted().toList(), empty, variables);
    }

    String real(String path) {
        return resolved.getOrDefault(path, path);
    }
}
