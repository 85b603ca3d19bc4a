package dev.dbops.engine;

import dev.dbops.cluster.Role;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.PlainServer.StartupSigns;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a pod template says about the role that a new pod takes. Scripts in the image or in a Secret are not seen.
 *
 * @param declared the role of all the workload's pods, or UNKNOWN if the template does not give them one
 * @param text the commands, variables and ConfigMaps of the database's container and the init containers
 */
record ReplicaSetup(StartupSigns signs, Role declared, String text) {
    /** Matches the usual ways in which a script tells the first pod of a StatefulSet from the others. */
    private static final Pattern BY_ORDINAL = Pattern.compile("(?i)hostname|ordinal|pod_?(name|index)");

    private static final Pattern NAMES_PRIMARY =
            Pattern.compile("(?im)^\\s*\\w*(?:primary|master|leader)\\w*=\"?([-a-z0-9]+)");

    /** Matches a test for one ordinal other than 0. */
    private static final Pattern ONE_ORDINAL =
            Pattern.compile("(?i)(hostname|ordinal|index)\\S*\\s+(==?|-eq)\\s+\"?[1-9]\\b|\\*-[1-9]\\)");

    static ReplicaSetup of(ComponentState state, RoleBlind server, StartupSigns signs) {
        List<Container> starters = starters(state.podSpec(), server.container());
        Set<String> mounted = starters.stream()
                .flatMap(each -> each.getVolumeMounts().stream())
                .map(VolumeMount::getName)
                .collect(Collectors.toSet());
        String text = TemplateText.of(state, starters, volume -> mounted.contains(volume.getName()));
        NextPod next = NextPod.of(state);
        for (Container container : starters) {
            for (EnvVar variable : container.getEnv()) {
                if (variable.getValueFrom() != null && variable.getValueFrom().getConfigMapKeyRef() != null) {
                    text += "\n" + variable.getName() + "="
                            + next.variable(container, variable.getName()).orElse("");
                }
            }
        }
        return new ReplicaSetup(
                signs, declaredRole(state.podSpec(), server, signs), TemplateText.withoutComments(text));
    }

    /** Reads the role from Bitnami's variable, or else from a command that sets up a replica where another workload's command does not. */
    static Role declaredRole(PodSpec pod, RoleBlind server, StartupSigns signs) {
        String mode = starters(pod, server.container()).stream()
                .flatMap(container -> container.getEnv().stream())
                .filter(variable -> variable.getName().endsWith("_REPLICATION_MODE"))
                .map(variable -> String.valueOf(variable.getValue()))
                .findFirst()
                .orElse("");
        if (mode.matches("master|primary")) {
            return Role.PRIMARY;
        }
        String commands = commands(starters(pod, server.container()));
        boolean onlyHere = signs.follows().matcher(commands).find()
                && !BY_ORDINAL.matcher(commands).find()
                && server.siblings().stream()
                        .anyMatch(other -> !signs.follows()
                                .matcher(commands(Pods.allContainers(other.pod())))
                                .find());
        return onlyHere || mode.matches("slave|replica") ? Role.REPLICA : Role.UNKNOWN;
    }

    /** Whether a startup script makes the first pod the primary, and the others its replicas. */
    boolean byOrdinal() {
        return declared == Role.UNKNOWN
                && signs.follows().matcher(text).find()
                && BY_ORDINAL.matcher(text).find();
    }

    /** Returns the member that the script makes the primary: the one that a variable such as PRIMARY names, or else the first. */
    String primaryAmong(List<String> members) {
        return NAMES_PRIMARY
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .filter(members::contains)
                .findFirst()
                .orElse(members.get(0));
    }

    /** Whether the script picks out each replica, rather than the primary, so that a further pod may not become one. */
    boolean namesItsReplicas(List<String> members) {
        String primary = primaryAmong(members);
        return ONE_ORDINAL.matcher(text).find()
                || members.stream()
                        .filter(member -> !member.equals(primary))
                        .anyMatch(member -> Pattern.compile("(?<![-\\w])" + Pattern.quote(member) + "(?![-.\\w])")
                                .matcher(text)
                                .find());
    }

    /** Whether a pod that starts with an empty volume becomes a replica. {@code onlyReplicas} says that all the running pods are. */
    boolean makesReplicas(boolean onlyReplicas) {
        return declared == Role.REPLICA
                || byOrdinal()
                || (onlyReplicas && signs.follows().matcher(text).find());
    }

    boolean copiesData() {
        return signs.copies() == null || signs.copies().matcher(text).find();
    }

    private static List<Container> starters(PodSpec pod, String container) {
        Stream<Container> database =
                pod.getContainers().stream().filter(each -> each.getName().equals(container));
        return Stream.concat(database, pod.getInitContainers().stream()).toList();
    }

    private static String commands(List<Container> containers) {
        return TemplateText.withoutComments(
                containers.stream().map(Containers::commandLine).collect(Collectors.joining("\n")));
    }

    @Override
    public String toString() {
        return declared.toString(); // the text may hold secrets
    }
}
