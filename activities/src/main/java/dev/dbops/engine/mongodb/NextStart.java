package dev.dbops.engine.mongodb;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.container.Invocation;
import dev.dbops.engine.NextPod;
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

/** Checks that each healthy member would restart as the same member, with the same data. */
record NextStart(ComponentState state, ReplicaSet set, Mongosh mongosh) {
    private static final List<String> FILE_FLAGS = List.of("--config", "-f");
    private static final String KEY_VARIABLE = "MONGODB_REPLICA_SET_KEY";

    /** The events that restart one member while others keep running. Only then does a changed key file lock that member out of the replica set. */
    private static final List<Survey.Event> WHILE_OTHERS_RUN = List.of(Survey.Event.EVICTION, Survey.Event.DISCARD);

    /**
     * One mongod's current startup options, and those that it would have after a restart.
     *
     * @param objection mongod's error message, if it would not start at all
     * @param remark why the member could not be queried
     */
    record Start(
            String pod,
            @Nullable StartupOptions running,
            @Nullable StartupOptions next,
            @Nullable String objection,
            @Nullable String remark) {
        Optional<StartupOptions.Difference> difference() {
            return running == null || next == null ? Optional.empty() : running.against(next);
        }
    }

    /** A request to validate mongod's options. {@code flags} and {@code files} give, by pod name, the flags and config file text to test. */
    record Question(Map<String, String> pods, Map<String, List<String>> flags, Map<String, String> files) {}

    private record Answer(List<Start> members) {}

    private record Key(String member, @Nullable String keyFile) {}

    private record Verdict(boolean rejected) {}

    /** Runs mongod's own option parser on each pod's flags and config file. */
    static List<Start> ask(ComponentState state, Mongosh mongosh, Question question) {
        Answer answer = mongosh.ask(state, Mongosh.Job.NEXT_START, question, Answer.class);
        return answer.members();
    }

    List<MemberHazard> hazards() {
        List<MemberHazard> hazards = new ArrayList<>();
        for (Pod pod : state.pods()) {
            unstableHost(pod).ifPresent(hazard -> hazards.add(atStartOf(Pods.name(pod), hazard)));
        }
        try {
            starts().forEach(start -> harmOf(start).ifPresent(hazard -> hazards.add(atStartOf(start.pod(), hazard))));
            Optional<String> changedKey = changedKey();
            if (changedKey.isPresent()) {
                Hazard hazard = HazardCode.BLOCKS_WRITES.of(
                        changedKey.get(),
                        "restore the old key file. To rotate the key, either list both keys in the file and run 'dbops restart', or run 'dbops stop' and then 'dbops start'");
                for (Pod pod : state.pods()) {
                    WHILE_OTHERS_RUN.forEach(event -> hazards.add(new MemberHazard(Pods.name(pod), event, hazard)));
                }
            }
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            for (Pod pod : serving()) {
                hazards.add(atStartOf(Pods.name(pod), unchecked(Pods.name(pod), Faults.describe(fault))));
            }
        }
        return hazards;
    }

    /**
     * Describes the problem if the primary would reject the key file of a recreated pod. Other members are not tested, because a restart
     * fixes a member whose key differs from the primary's.
     */
    Optional<String> changedKey() {
        Optional<Node> primary = set.primary().filter(node -> node.members().size() > 1);
        Optional<String> path = primary.map(Node::options).map(StartupOptions::keyFile);
        Optional<Pod> pod = primary.flatMap(node -> state.pod(node.pod()));
        if (path.isEmpty() || pod.isEmpty()) {
            return Optional.empty();
        }
        NextPod nextPod = NextPod.of(state);
        Optional<String> next = nextPod.file(template(), path.get())
                .or(() -> variable(nextPod, KEY_VARIABLE))
                .or(() -> variable(nextPod, KEY_VARIABLE + "_FILE").flatMap(file -> nextPod.file(template(), file)))
                .or(() -> nextPod.secretFileNamed(path.get().replaceAll(".*/", "")));
        Key key = new Key(Mongosh.address(pod.get()), next.orElse(null));
        return mongosh.ask(state, Mongosh.Job.TRY_KEY, key, Verdict.class).rejected()
                ? Optional.of("the key file has changed since " + Pods.name(pod.get())
                        + " started, so a member that starts now is cut off from the replica set")
                : Optional.empty();
    }

    /** Returns the value of an environment variable, if the pod template declares it under env and it is not empty. */
    private Optional<String> variable(NextPod next, String name) {
        boolean declared =
                template().getEnv().stream().anyMatch(env -> env.getName().equals(name));
        return declared ? next.variable(template(), name).filter(value -> !value.isEmpty()) : Optional.empty();
    }

    /** Returns a hazard if rs.conf() lists the member by a hostname or IP that changes with the pod, because it could not rejoin. */
    private Optional<Hazard> unstableHost(Pod pod) {
        String name = Pods.name(pod);
        return set.configOf(name)
                .filter(member ->
                        namesAddressOf(member.host(), pod) || (state.expected().isEmpty() && member.namedFor(name)))
                .map(member -> HazardCode.BLOCKS_WRITES.of(
                        "the replica set lists " + name + " as " + member.host()
                                + ", an address which its next pod will not have, so it could not rejoin after a restart",
                        "use rs.reconfig() to change the member's host to a stable DNS name"
                                + (state.service() == null ? "" : ", such as " + name + "." + state.service())));
    }

    /** Whether the host is the pod's IP, or a DNS name derived from it. A hostNetwork pod that is pinned to its node keeps its IP. */
    static boolean namesAddressOf(String host, Pod pod) {
        if (Boolean.TRUE.equals(pod.getSpec().getHostNetwork())
                && pod.getSpec().getNodeSelector().containsKey("kubernetes.io/hostname")) {
            return false;
        }
        Stream<String> addresses = pod.getStatus().getPodIPs().stream().map(PodIP::getIp);
        return Stream.concat(Stream.ofNullable(Mongosh.address(pod)), addresses)
                .anyMatch(address -> host.startsWith(address + ":")
                        || host.startsWith("[" + address + "]")
                        || host.startsWith(address.replaceAll("[.:]", "-") + "."));
    }

    /** Validates each member's next flags and config file, if the pod template provides them. Files that a script generates are skipped. */
    private List<Start> starts() {
        NextPod next = NextPod.of(state);
        Map<String, List<String>> flags = new HashMap<>();
        Map<String, String> files = new HashMap<>();
        List<Pod> asked = new ArrayList<>();
        for (Pod pod : serving()) {
            String name = Pods.name(pod);
            Optional<List<String>> changed = changedFlags(pod);
            changed.ifPresent(words -> flags.put(name, words));
            (changed.isPresent() ? fileIn(changed.get()) : set.options(name).map(StartupOptions::file))
                    .flatMap(path -> next.file(template(), path))
                    .ifPresent(text -> files.put(name, text));
            if (flags.containsKey(name) || files.containsKey(name)) {
                asked.add(pod);
            }
        }
        return asked.isEmpty() ? List.of() : ask(state, mongosh, new Question(Mongosh.addresses(asked), flags, files));
    }

    /** Returns the pods to check. Skips a member that has already dropped out of the replica set, since the new options may be its fix. */
    private List<Pod> serving() {
        return set.nodes().stream()
                .filter(node -> node.options() != null && (node.state().serves() || !set.supported()))
                .flatMap(node -> state.pod(node.pod()).stream())
                .toList();
    }

    /** Returns mongod's flags in the pod template, if they differ from the running pod's and contain no variables. */
    private Optional<List<String>> changedFlags(Pod pod) {
        Container next = template();
        if (Containers.commandLine(next).equals(Containers.commandLine(Pods.container(pod, mongosh.container())))) {
            return Optional.empty();
        }
        boolean forEntryPoint = next.getCommand().isEmpty()
                && !next.getArgs().isEmpty()
                && next.getArgs().get(0).startsWith("--");
        List<String> flags = forEntryPoint ? next.getArgs() : null;
        for (Invocation call : Invocation.of(next)) {
            if (!forEntryPoint && call.starts("mongod")) {
                flags = call.arguments(); // if mongod is called several times, use the last call
            }
        }
        return Optional.ofNullable(flags).filter(words -> words.stream().noneMatch(word -> word.contains("$")));
    }

    private static Optional<String> fileIn(List<String> flags) {
        Stream<String> words = flags.stream().flatMap(word -> Stream.of(word.split("=", 2)));
        return words.dropWhile(word -> !FILE_FLAGS.contains(word)).skip(1).findFirst();
    }

    private Optional<Hazard> harmOf(Start start) {
        String source = "revert the change in its configuration file or in the pod template";
        if (start.remark() != null) {
            return Optional.of(unchecked(start.pod(), Mongosh.redact(start.remark())));
        } else if (start.objection() == null) {
            return start.difference()
                    .map(difference -> difference.harm().of(start.pod() + " " + difference.outcome(), source));
        }
        // Ignore mongod's error if the image changes too, because the new version may accept the options.
        String why = start.pod() + " would not start with its current settings (mongod says: "
                + Mongosh.redact(start.objection()) + ")";
        return state.pod(start.pod())
                .map(pod -> Pods.container(pod, mongosh.container()).getImage())
                .filter(image -> image.equals(template().getImage()))
                .map(same -> HazardCode.BLOCKS_WRITES.of(why, source));
    }

    private static Hazard unchecked(String pod, String why) {
        return HazardCode.UNCHECKED.blocking(
                "could not check that " + pod + " would start with its data: " + why, "try again");
    }

    private static MemberHazard atStartOf(String pod, Hazard hazard) {
        return new MemberHazard(pod, Survey.Event.NEXT_START, hazard);
    }

    private Container template() {
        return NextPod.of(state).container(mongosh.container());
    }
}
