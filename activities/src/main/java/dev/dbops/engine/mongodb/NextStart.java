package dev.dbops.engine.mongodb;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.container.Invocation;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodIP;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a member that runs well now would come back as the same member, with the same data. */
record NextStart(ComponentState state, ReplicaSet set, Mongosh mongosh) {
    private static final List<String> FILE_FLAGS = List.of("--config", "-f");

    /** Members that all start together, after a stop, all get the same key. */
    private static final List<Survey.Event> WHILE_OTHERS_RUN = List.of(Survey.Event.EVICTION, Survey.Event.DISCARD);

    /**
     * @param objection why mongod would not start at all
     * @param remark why the member could not be asked
     */
    record Start(
            String pod,
            @Nullable Launch running,
            @Nullable Launch next,
            @Nullable String objection,
            @Nullable String remark) {
        Optional<Launch.Difference> difference() {
            return running == null || next == null ? Optional.empty() : running.against(next);
        }
    }

    private record Question(Map<String, String> pods, Map<String, List<String>> flags, Map<String, String> files) {}

    private record Answer(List<Start> members) {}

    private record Key(String member, @Nullable String keyFile) {}

    private record Verdict(boolean rejected) {}

    /** Has mongod read each pod's flags, or those given for it, with the text that is given for its configuration file. */
    static List<Start> ask(
            ComponentState state,
            Mongosh mongosh,
            List<Pod> pods,
            Map<String, List<String>> flags,
            Map<String, String> files) {
        return mongosh.ask(
                        state,
                        Mongosh.Job.NEXT_START,
                        new Question(Mongosh.addresses(pods), flags, files),
                        Answer.class)
                .members();
    }

    List<MemberHazard> hazards() {
        List<MemberHazard> hazards = new ArrayList<>();
        for (Pod pod : state.pods()) {
            fleetingHost(pod).ifPresent(hazard -> hazards.add(atStartOf(Pods.name(pod), hazard)));
        }
        try {
            starts().forEach(start -> harmOf(start).ifPresent(hazard -> hazards.add(atStartOf(start.pod(), hazard))));
            changedKey()
                    .map(
                            why -> HazardCode.BLOCKS_WRITES.of(
                                    why,
                                    "put the old key back; to change it, list both keys in the file and restart, or stop and start"))
                    .ifPresent(hazard -> state.pods()
                            .forEach(pod -> WHILE_OTHERS_RUN.forEach(
                                    event -> hazards.add(new MemberHazard(Pods.name(pod), event, hazard)))));
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            serving()
                    .forEach(pod ->
                            hazards.add(atStartOf(Pods.name(pod), unchecked(Pods.name(pod), Faults.describe(fault)))));
        }
        return hazards;
    }

    /** The primary is the judge: a member that was started with another key is mended by starting with the primary's. */
    Optional<String> changedKey() {
        Optional<Node> primary = set.primary().filter(node -> node.seats().size() > 1);
        Optional<String> path = primary.map(Node::launch).map(Launch::keyFile);
        Optional<Pod> pod = primary.flatMap(node -> state.pod(node.pod()));
        if (path.isEmpty() || pod.isEmpty()) {
            return Optional.empty();
        }
        TemplateFiles files = new TemplateFiles(state, template());
        Optional<String> next = files.file(path.get())
                .or(() -> files.variable("MONGODB_REPLICA_SET_KEY"))
                .or(() -> files.secretFileNamed(path.get().replaceAll(".*/", "")));
        Key key = new Key(Mongosh.address(pod.get()), next.orElse(null));
        return mongosh.ask(state, Mongosh.Job.TRY_KEY, key, Verdict.class).rejected()
                ? Optional.of("the key file has changed since " + Pods.name(pod.get())
                        + " started, so a member that starts now is cut off from the replica set")
                : Optional.empty();
    }

    /** A member finds itself in the set's configuration by its host, so one that comes back under another is no member. */
    private Optional<Hazard> fleetingHost(Pod pod) {
        String name = Pods.name(pod);
        return set.seatOf(name)
                .filter(seat ->
                        namesAddressOf(seat.host(), pod) || (state.expected().isEmpty() && seat.namedFor(name)))
                .map(seat -> HazardCode.BLOCKS_WRITES.of(
                        "the replica set lists " + name + " as " + seat.host()
                                + ", which its next pod will not have, so it would not come back as a member",
                        "with rs.reconfig(), list it by a DNS name that lasts"
                                + (state.service() == null ? "" : ", such as " + name + "." + state.service())));
    }

    /** The address itself, or a DNS name that Kubernetes derives from it. A node's address lasts for a pod that is tied to the node. */
    static boolean namesAddressOf(String host, Pod pod) {
        if (Boolean.TRUE.equals(pod.getSpec().getHostNetwork())
                && pod.getSpec().getNodeSelector().containsKey("kubernetes.io/hostname")) {
            return false;
        }
        return Stream.concat(
                        Stream.ofNullable(pod.getStatus().getPodIP()),
                        pod.getStatus().getPodIPs().stream().map(PodIP::getIp))
                .anyMatch(address -> host.startsWith(address + ":")
                        || host.startsWith("[" + address + "]")
                        || host.startsWith(address.replaceAll("[.:]", "-") + "."));
    }

    /** Only for a member whose flags or file come from the template: any other file is written afresh by its start script. */
    private List<Start> starts() {
        TemplateFiles source = new TemplateFiles(state, template());
        Map<String, Optional<String>> read = new HashMap<>();
        Map<String, List<String>> flags = new HashMap<>();
        Map<String, String> files = new HashMap<>();
        List<Pod> asked = new ArrayList<>();
        for (Pod pod : serving()) {
            String name = Pods.name(pod);
            Optional<List<String>> changed = changedFlags(pod);
            changed.ifPresent(words -> flags.put(name, words));
            (changed.isPresent() ? fileIn(changed.get()) : set.launch(name).map(Launch::file))
                    .flatMap(path -> read.computeIfAbsent(path, source::file))
                    .ifPresent(text -> files.put(name, text));
            if (flags.containsKey(name) || files.containsKey(name)) {
                asked.add(pod);
            }
        }
        return asked.isEmpty() ? List.of() : ask(state, mongosh, asked, flags, files);
    }

    /** A member that is out of its set has nothing to keep, and may need the very start that differs. */
    private List<Pod> serving() {
        return set.nodes().stream()
                .filter(node -> node.launch() != null
                        && (node.state().serves() || set.misfit().isPresent()))
                .flatMap(node -> state.pod(node.pod()).stream())
                .toList();
    }

    /** The template's, where they are not the pod's own and can be read off it. */
    private Optional<List<String>> changedFlags(Pod pod) {
        Container next = template();
        if (Containers.commandLine(next).equals(Containers.commandLine(Pods.container(pod, mongosh.container())))) {
            return Optional.empty();
        }
        boolean forEntryPoint = next.getCommand().isEmpty()
                && !next.getArgs().isEmpty()
                && next.getArgs().get(0).startsWith("--");
        return (forEntryPoint
                        ? Optional.of(next.getArgs())
                        : Invocation.of(next).stream()
                                .filter(call -> call.starts("mongod"))
                                .reduce((earlier, later) -> later)
                                .map(Invocation::arguments))
                .filter(words -> words.stream().noneMatch(word -> word.contains("$")));
    }

    private static Optional<String> fileIn(List<String> flags) {
        List<String> words =
                flags.stream().flatMap(word -> Stream.of(word.split("=", 2))).toList();
        return words.stream()
                .dropWhile(word -> !FILE_FLAGS.contains(word))
                .skip(1)
                .findFirst();
    }

    private Optional<Hazard> harmOf(Start start) {
        String source = "put that back in its configuration file or in the pod template";
        if (start.remark() != null) {
            return Optional.of(unchecked(start.pod(), Mongosh.harmless(start.remark())));
        } else if (start.objection() == null) {
            return start.difference()
                    .map(difference -> difference.harm().of(start.pod() + " " + difference.outcome(), source));
        }
        // Another version may know options that this one does not.
        return state.pod(start.pod())
                .filter(pod -> Pods.container(pod, mongosh.container())
                        .getImage()
                        .equals(template().getImage()))
                .map(pod -> HazardCode.BLOCKS_WRITES.of(
                        start.pod() + " would not start with its settings as they are now (mongod says: "
                                + Mongosh.harmless(start.objection()) + ")",
                        source));
    }

    private static Hazard unchecked(String pod, String why) {
        return HazardCode.UNCHECKED.blocking(
                "whether " + pod + " would start with its data is unknown: " + why, "try again");
    }

    private static MemberHazard atStartOf(String pod, Hazard hazard) {
        return new MemberHazard(pod, Survey.Event.NEXT_START, hazard);
    }

    private Container template() {
        List<Container> containers = state.podSpec().getContainers();
        return containers.stream()
                .filter(container -> container.getName().equals(mongosh.container()))
                .findFirst()
                .orElse(containers.get(0));
    }
}
