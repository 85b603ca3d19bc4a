package dev.dbops.engine.mysql;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.NextPod;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Compares each server's running settings with those of its next start, and reports changes that risk data or writes. */
record NextStart(ComponentState state, Container container) {
    List<MemberHazard> hazards(Group group) {
        // Read the ConfigMaps from the API, because a running pod sees changes late, or never with a subPath.
        Map<String, String> texts = NextPod.of(state).configMapFiles(container);
        texts.keySet().removeIf(path -> !path.endsWith(".cnf"));
        List<List<MemberHazard>> byServer = Parallel.map(
                group.answering(),
                server -> hazards(server, texts).stream()
                        .map(hazard -> new MemberHazard(server.pod(), Survey.Event.NEXT_START, hazard))
                        .toList());
        return byServer.stream().flatMap(List::stream).toList();
    }

    private List<Hazard> hazards(Server server, Map<String, String> texts) {
        Pod pod = state.pod(server.pod()).orElseThrow();
        // Validate the options only if the image is unchanged, because another MySQL version may accept other options.
        boolean sameImage =
                Objects.equals(Pods.container(pod, container.getName()).getImage(), container.getImage());
        Optional<ServerVersion> version = ServerVersion.of(server.fact("version"));
        boolean validates = sameImage && version.isPresent() && version.get().validatesConfig();
        try {
            Options.Depth depth = validates ? Options.Depth.VALIDATE : Options.Depth.READ;
            Options options = Options.read(new PodExec(state, pod, container.getName()), depth, texts, List.of());
            boolean outdated = state.outdated().contains(server.pod());
            return compare(server, outdated ? options.withoutFlag(Options.BOOTSTRAP) : options, state.replicas() > 1);
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            String why = "the settings with which " + server.pod() + " would start cannot be read: ";
            return List.of(HazardCode.UNCHECKED.blocking(why + Faults.describe(fault), "try again"));
        }
    }

    static List<Hazard> compare(Server server, Options options, boolean hasPeers) {
        List<Hazard> hazards = new ArrayList<>();
        String pod = server.pod();
        options.optionError()
                .ifPresent(line -> hazards.add(HazardCode.BLOCKS_WRITES.of(
                        pod + " would not start again, since MySQL rejects its current options: " + Redactor.line(line),
                        "fix the option file, for example with dbops reconfigure --unset")));
        if (hasPeers && Values.same(options.next(Options.BOOTSTRAP).orElse("OFF"), "ON")) {
            hazards.add(HazardCode.DATA_LOSS.of(
                    pod + " would start with " + Options.BOOTSTRAP
                            + " on, and bootstrap a second group with itself as primary",
                    "remove that setting from " + options.placeOf(Options.BOOTSTRAP)));
        }
        for (String name : Server.DIRECTORIES) {
            String now = options.running(name).map(NextStart::plain).orElse("");
            String running = now.startsWith("/") ? now : plain(server.fact("datadir") + "/" + now);
            String next = options.next(name).map(NextStart::plain).orElse("");
            if (next.startsWith("/") && !next.equals(running)) {
                hazards.add(HazardCode.DATA_LOSS.of(
                        pod + " would start with a different " + name + ", and so without its data",
                        "restore " + name + " in " + options.placeOf(name)));
            }
        }
        for (String name : WriteBlock.NAMES) {
            boolean lifted = WriteBlock.LIFTED_BY_GROUP.contains(name)
                    && !server.fact("group_replication_group_name").isBlank();
            String now = options.running(name).orElse(null);
            boolean offNow = now != null && WriteBlock.of(name, now).isEmpty();
            Optional<String> next = options.next(name).flatMap(value -> WriteBlock.of(name, value));
            if (next.isPresent() && !lifted && offNow) {
                hazards.add(HazardCode.BLOCKS_WRITES.of(
                        pod + " would start with " + next.get() + ", which it does not have now, and take no writes",
                        "remove that setting from " + options.placeOf(name)));
            }
        }
        return hazards;
    }

    private static String plain(String directory) {
        return (directory + "/").replaceAll("/(\\.?/)+", "/").replaceFirst("/$", "");
    }
}
