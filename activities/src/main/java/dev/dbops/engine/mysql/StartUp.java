package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.joining;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.TemplateText;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What in a pod template would keep dbops from bootstrapping the group safely after a stop, or would found a second one. */
final class StartUp {
    private static final Pattern BOOTSTRAPS =
            Pattern.compile("(?i)bootstrap[-_]group(?![\"']?\\s*=\\s*[\"']?(off|0|false)\\b)|reboot-?cluster");
    private static final Pattern LOOKS = Pattern.compile("(?i)replication_group_members|get_?cluster");
    private static final Pattern ONLY_PINGS =
            Pattern.compile("(?is)(?!.*(group|online|read_only)).*(mysqladmin|select\\s+1\\b).*");

    /** The official image runs these scripts only on an empty volume. */
    private static final String FIRST_START_ONLY = "/docker-entrypoint-initdb.d";

    private StartUp() {}

    static boolean bootstrapsByItself(ComponentState state, Group group) {
        return group.members().stream().anyMatch(Server.Grouped::bootstraps) || bootstraps(text(state, false));
    }

    /** Whether it may bootstrap while a group runs. One that asks for the group's members is taken to join them. */
    static boolean bootstrapsWithoutLooking(String text) {
        return bootstraps(text)
                && !LOOKS.matcher(TemplateText.withoutComments(text)).find();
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
        return hooks + "\n"
                + TemplateText.of(
                        state,
                        containers,
                        volume -> containers.stream()
                                .flatMap(container -> container.getVolumeMounts().stream())
                                .anyMatch(mount -> mount.getName().equals(volume.getName())
                                        && (firstStart || !mount.getMountPath().startsWith(FIRST_START_ONLY))));
    }

    static boolean bootstraps(String text) {
        return BOOTSTRAPS.matcher(TemplateText.withoutComments(text)).find();
    }

    /** Whether a pod that is in no group might never be Ready. */
    static boolean readinessMayNeedGroup(PodSpec pod, Container database) {
        return !pod.getReadinessGates().isEmpty()
                || Stream.of(database.getReadinessProbe(), database.getStartupProbe())
                        .filter(Objects::nonNull)
                        .anyMatch(probe -> probe.getTcpSocket() == null
                                && (probe.getExec() == null
                                        || !ONLY_PINGS
                                                .matcher(String.join(
                                                        " ", probe.getExec().getCommand()))
                                                .matches()));
    }
}
