package dev.dbops.engine.mysql;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.StartCommand;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import io.fabric8.kubernetes.api.model.ConfigMapVolumeSource;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares each running server with what it would be after its next start, where data or writes are at stake. */
record NextStart(ComponentState state, Container container) {
    List<MemberHazard> hazards(Group group) {
        Map<String, String> texts = storedFiles();
        return Parallel.map(
                        group.answering(),
                        server -> hazards(server, texts).stream()
                                .map(hazard -> new MemberHazard(server.pod(), Survey.Event.NEXT_START, hazard))
                                .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private List<Hazard> hazards(Server server, Map<String, String> texts) {
        Pod pod = state.pod(server.pod()).orElseThrow();
        // Another image's parser may know other options.
        boolean validates = ServerVersion.of(server.fact("version"))
                        .filter(ServerVersion::validatesConfig)
                        .isPresent()
                && Objects.equals(Pods.container(pod, container.getName()).getImage(), container.getImage());
        try {
            Options options = Options.read(
                    console(state, pod, container.getName()),
                    validates ? Options.Depth.VALIDATE : Options.Depth.READ,
                    texts,
                    List.of());
            return judge(
                    server,
                    state.outdated().contains(server.pod()) ? options.withoutFlag(Options.BOOTSTRAP) : options,
                    state.replicas() > 1);
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return List.of(HazardCode.UNCHECKED.blocking(
                    "the settings with which " + server.pod() + " would start cannot be read: "
                            + Faults.describe(fault),
                    "try again"));
        }
    }

    static PodExec console(ComponentState state, Pod pod, String container) {
        return new PodExec(state, pod, container, List.of(), () -> new StartCommand(List.of()));
    }

    static List<Hazard> judge(Server server, Options options, boolean hasPeers) {
        List<Hazard> hazards = new ArrayList<>();
        String pod = server.pod();
        options.objection()
                .ifPresent(line -> hazards.add(HazardCode.BLOCKS_WRITES.of(
                        pod + " would not start again, since MySQL rejects its options as they are now: "
                                + Redactor.line(line),
                        "mend the file, as with dbops reconfigure --unset")));
        if (hasPeers
                && options.next(Options.BOOTSTRAP)
                        .filter(value -> Values.same(value, "ON"))
                        .isPresent()) {
            hazards.add(HazardCode.DATA_LOSS.of(
                    pod + " would start with " + Options.BOOTSTRAP
                            + " on, and found a second group with itself as primary",
                    "take that out of " + options.placeOf(Options.BOOTSTRAP)));
        }
        for (String name : Server.DIRECTORIES) {
            String now = options.running(name).map(NextStart::plain).orElse("");
            options.next(name)
                    .map(NextStart::plain)
                    .filter(next -> next.startsWith("/")
                            && !next.equals(now.startsWith("/") ? now : plain(server.fact("datadir") + "/" + now)))
                    .ifPresent(next -> hazards.add(HazardCode.DATA_LOSS.of(
                            pod + " would start with another " + name + " than it runs with, and so without its data",
                            "put " + name + " back in " + options.placeOf(name))));
        }
        for (String name : WriteBlock.NAMES) {
            boolean lifted = WriteBlock.LIFTED_BY_GROUP.contains(name)
                    && !server.fact("group_replication_group_name").isBlank();
            boolean already = options.running(name)
                    .flatMap(value -> WriteBlock.of(name, value))
                    .isPresent();
            options.next(name)
                    .flatMap(value -> WriteBlock.of(name, value))
                    .filter(setting ->
                            !lifted && !already && options.running(name).isPresent())
                    .ifPresent(setting -> hazards.add(HazardCode.BLOCKS_WRITES.of(
                            pod + " would start with " + setting + ", which it does not have now, and take no writes",
                            "take that out of " + options.placeOf(name))));
        }
        return hazards;
    }

    private static String plain(String directory) {
        return (directory + "/").replaceAll("/(\\.?/)+", "/").replaceFirst("/$", "");
    }

    /** The option files that a new pod would get, by path. A running one has them late, and through a subPath never. */
    private Map<String, String> storedFiles() {
        Map<String, String> texts = new HashMap<>();
        for (VolumeMount mount : container.getVolumeMounts()) {
            state.podSpec().getVolumes().stream()
                    .filter(volume -> volume.getName().equals(mount.getName()))
                    .flatMap(volume -> Stream.ofNullable(volume.getConfigMap()))
                    .forEach(source -> Lookup.find(state.api().configMaps(), state.namespace(), source.getName())
                            .ifPresent(map -> map.getData()
                                    .forEach((key, text) -> path(mount, source, key)
                                            .filter(path -> path.endsWith(".cnf"))
                                            .ifPresent(path -> texts.put(path, text)))));
        }
        return texts;
    }

    private static Optional<String> path(VolumeMount mount, ConfigMapVolumeSource source, String key) {
        Optional<String> inVolume = source.getItems().isEmpty()
                ? Optional.of(key)
                : source.getItems().stream()
                        .filter(item -> item.getKey().equals(key))
                        .map(KeyToPath::getPath)
                        .findFirst();
        String subPath = Objects.requireNonNullElse(mount.getSubPath(), "");
        return subPath.isEmpty()
                ? inVolume.map(path -> plain(mount.getMountPath()) + "/" + path)
                : inVolume.filter(subPath::equals).map(path -> mount.getMountPath());
    }
}
