package dev.dbops.platform;

import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.ManagedCluster;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The PgBouncer pods in front of a component: those in the database cluster itself, and those that dbops.dev/pooler names.
 *
 * @param obstacles errors in the dbops.dev/pooler annotation
 */
public record Poolers(boolean wanted, boolean turnedOff, List<Pod> pods, List<String> obstacles) {
    public static final String ANNOTATION = "dbops.dev/pooler";
    public static final Poolers NONE = new Poolers(false, false, List.of(), List.of());

    private static final Pattern REFERENCE = Pattern.compile("(?i:(deployment|statefulset))/([a-z0-9][-a-z0-9.]*)");

    public static Poolers of(LiveComponent live, ManagedCluster cluster) {
        List<String> references = references(cluster);
        if (references.contains("none")) {
            return new Poolers(false, true, List.of(), List.of());
        }
        List<ComponentState> own = cluster.components().stream()
                .filter(component -> !component.engine().topology().hasRoles())
                .map(component -> component.read(live.kubernetes(), live.cluster()))
                .filter(Poolers::isPgBouncer)
                .toList();
        Map<String, Pod> pods = new TreeMap<>();
        own.forEach(state -> state.pods().forEach(pod -> pods.put(Pods.name(pod), pod)));
        List<String> obstacles = new ArrayList<>();
        KubernetesClient api = live.kubernetes().api();
        String namespace = live.cluster().namespace();
        for (String reference : references) {
            Matcher parts = REFERENCE.matcher(reference);
            if (!parts.matches()) {
                obstacles.add(
                        ANNOTATION + " is '" + reference + "', but must be deployment/NAME, statefulset/NAME or none");
                continue;
            }
            Optional<? extends HasMetadata> workload = parts.group(1).equalsIgnoreCase("deployment")
                    ? Lookup.find(api.apps().deployments(), namespace, parts.group(2))
                    : Lookup.find(api.apps().statefulSets(), namespace, parts.group(2));
            if (workload.isEmpty()) {
                obstacles.add(ANNOTATION + " names " + reference + ", which does not exist in " + namespace);
            } else {
                Lookup.list(api.pods(), namespace, ClusterNames.selector(workload.get()))
                        .forEach(pod -> pods.put(Pods.name(pod), pod));
            }
        }
        return new Poolers(!own.isEmpty() || !references.isEmpty(), false, List.copyOf(pods.values()), obstacles);
    }

    /** Returns the pods of both, each once. */
    public Poolers and(Poolers other) {
        Map<String, Pod> all = new TreeMap<>();
        Stream.concat(pods.stream(), other.pods.stream()).forEach(pod -> all.put(Pods.name(pod), pod));
        return new Poolers(
                wanted || other.wanted,
                turnedOff && other.turnedOff,
                List.copyOf(all.values()),
                Stream.concat(obstacles.stream(), other.obstacles.stream())
                        .distinct()
                        .toList());
    }

    /** Returns the entries with which another cluster's dbops.dev/pooler annotation would name this cluster's poolers. */
    public static List<String> referencesTo(LiveComponent live, ManagedCluster cluster) {
        Stream<String> own = cluster.components().stream()
                .filter(component -> !component.engine().topology().hasRoles())
                .map(component -> component.read(live.kubernetes(), live.cluster()))
                .filter(Poolers::isPgBouncer)
                .map(state -> state.resource().getKind().toLowerCase(Locale.ROOT) + "/" + Pods.name(state.resource()));
        return Stream.concat(own, references(cluster).stream())
                .filter(REFERENCE.asMatchPredicate())
                .distinct()
                .toList();
    }

    /** Returns the entries of the cluster's dbops.dev/pooler annotation, such as "deployment/pgbouncer". */
    public static List<String> references(ManagedCluster cluster) {
        return cluster.resources().stream()
                .flatMap(resource -> Pods.annotation(resource, ANNOTATION).stream())
                .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
                .filter(word -> !word.isEmpty())
                .distinct()
                .toList();
    }

    static boolean isPgBouncer(ComponentState state) {
        return recognised(state.podSpec()).isPresent();
    }

    /** Returns the name of the pod's PgBouncer container, or of its first container if none is recognised as PgBouncer. */
    public static String container(PodSpec pod) {
        return recognised(pod).orElse(pod.getContainers().get(0)).getName();
    }

    private static Optional<Container> recognised(PodSpec pod) {
        return Stream.<Predicate<Container>>of(
                        container -> Containers.runs(container, "pgbouncer"),
                        container -> Containers.imageName(container).matches("(.*-)?pgbouncer"),
                        container -> container.getName().matches("pgbouncer|connection-pooler"))
                .flatMap(sign -> pod.getContainers().stream().filter(sign))
                .findFirst();
    }
}
