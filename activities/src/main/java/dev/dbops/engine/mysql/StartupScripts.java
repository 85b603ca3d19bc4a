package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.TemplateText;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches a pod template for scripts and probes that bootstrap a group themselves, or prevent a safe bootstrap by dbops. */
final class StartupScripts {
    private static final Pattern BOOTSTRAPS =
            Pattern.compile("(?i)bootstrap[-_]group(?![\"']?\\s*=\\s*[\"']?(off|0|false)\\b)|reboot-?cluster");
    private static final Pattern CHECKS_MEMBERS = Pattern.compile("(?i)replication_group_members|get_?cluster");
    private static final String ONLY_PINGS = "(?is)(?!.*(group|online|read_only)).*(mysqladmin|select\\s+1\\b).*";

    /** The official image runs these scripts only on an empty volume. */
    private static final String FIRST_START_ONLY = "/docker-entrypoint-initdb.d";

    private StartupScripts() {}

    static boolean bootstrapsByItself(ComponentState state, Group group) {
        return group.members().stream().anyMatch(Server.Grouped::bootstraps) || bootstraps(text(state, false));
    }

    /** Whether the script may bootstrap while a group is running. One that queries the group's members is assumed to join them. */
    static boolean bootstrapsUnconditionally(String text) {
        return bootstraps(text)
                && !CHECKS_MEMBERS.matcher(TemplateText.withoutComments(text)).find();
    }

    /** @param firstStart whether the volume is empty */
    static String text(ComponentState state, boolean firstStart) {
        PodSpec pod = state.podSpec();
        List<Container> containers = Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
                .toList();
        String hooks = containers.stream()
                .flatMap(container -> Stream.ofNullable(container.getLifecycle()))
                .map(String::valueOf)
                .collect(joining("\n"));
        Set<String> mounted = containers.stream()
                .flatMap(container -> container.getVolumeMounts().stream())
                .filter(mount -> firstStart || !mount.getMountPath().startsWith(FIRST_START_ONLY))
                .map(VolumeMount::getName)
                .collect(toSet());
        return hooks + "\n" + TemplateText.of(state, containers, volume -> mounted.contains(volume.getName()));
    }

    static boolean bootstraps(String text) {
        return BOOTSTRAPS.matcher(TemplateText.withoutComments(text)).find();
    }

    /** Whether a pod that is in no group might never be Ready. */
    static boolean readinessMayNeedGroup(PodSpec pod, Container database) {
        return !pod.getReadinessGates().isEmpty()
                || !onlyPings(database.getReadinessProbe())
                || !onlyPings(database.getStartupProbe());
    }

    private static boolean onlyPings(@Nullable Probe probe) {
        if (probe == null || probe.getTcpSocket() != null) {
            return true;
        }
        return probe.getExec() != null
                && String.join(" ", probe.getExec().getCommand()).matches(ONLY_PINGS);
    }
}
