package dev.dbops.settings;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.component.Profile;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.StartCommand;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.SecretField;
import dev.dbops.spi.SettingsStore;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A snapshot of one component for changing its settings: its configuration files, its settings drivers, and exec access to its pods. */
final class ComponentConfig {
    static final String FORMAT = "dbops.dev/format";

    private final ComponentState state;
    private final String container;
    private final SettingsStore store;
    private final List<MountedFile> files;
    private final SettingsDrivers drivers;
    private final Map<FileRef, Boolean> visible = new ConcurrentHashMap<>();
    private final Map<String, StartCommand> startCommands = new ConcurrentHashMap<>();

    ComponentConfig(LiveComponent live) {
        this.state = live.read();
        this.container = live.engine().container();
        this.store = live.managed().settings(state);
        this.files = store.files();
        this.drivers =
                new SettingsDrivers(live.engine().settingsDriver(running()).orElse(null), Profile.of(state.resource()));
    }

    ComponentState state() {
        return state;
    }

    String component() {
        return state.component();
    }

    SettingsStore store() {
        return store;
    }

    SettingsDrivers driver() {
        return drivers;
    }

    Container database() {
        return state.podSpec().getContainers().stream()
                .filter(spec -> spec.getName().equals(container))
                .findFirst()
                .orElseThrow(() -> new PermanentFailure(component() + " no longer has the container " + container
                        + ", which ran the database; check who changed the pod template, then try again"));
    }

    List<MountedFile> filesOf(Container spec) {
        Function<FileHolder, Collection<String>> keys = holder -> files.stream()
                .map(MountedFile::ref)
                .filter(ref -> FileHolder.of(ref).equals(holder))
                .map(FileRef::name)
                .toList();
        return Mounts.files(state.podSpec(), spec, spec.getName(), keys);
    }

    /** Returns the file that a change applies to, or empty if the database stores the settings itself, as Patroni does in its DCS. */
    Optional<FileRef> fileFor(FileChange change) {
        Optional<FileRef> usual =
                change.file() == null && change.configMap() == null ? store.fileFor(change.keys()) : Optional.empty();
        FileChange located =
                usual.map(ref -> change.in(ref.configMap(), ref.name())).orElse(change);
        return FileChoice.of(located, component(), files, drivers);
    }

    StartCommand startCommand(Container spec) {
        return startCommands.computeIfAbsent(spec.getName(), name -> StartCommand.of(spec, filesOf(spec), store::read));
    }

    MountedFile mounted(FileRef ref) {
        return MountedFile.find(files, ref)
                .orElseThrow(() -> new PermanentFailure(component() + " no longer mounts " + ref));
    }

    /** Returns whether dbops can read the file inside the pods, which requires that a regular container mounts it and has the cat command. */
    boolean visible(FileRef ref) {
        return visible.computeIfAbsent(ref, file -> {
            Stream<PodExec> sample = running().stream().limit(1);
            return mounted(file).container() != null
                    && sample.allMatch(member -> member.file(file).isPresent());
        });
    }

    /** Returns a phrase that says how the change was verified, to follow "every member" in a message, such as "is Ready and has the stored my.cnf". */
    String evidence(SettingsChange settings) {
        long readable = settings.edits().stream().filter(drivers::readsBack).count();
        List<String> parts = new ArrayList<>();
        if (readable > 0) {
            parts.add(drivers.engine().orElseThrow().evidence());
        }
        if (readable == 0 || readable < settings.edits().size()) {
            String names =
                    Names.list(settings.refs().stream().map(FileRef::name).toList());
            parts.add((settings.refs().stream().allMatch(this::visible)
                            ? "is Ready and has the stored " + names
                            : "is Ready; " + names + " could not be read in the pods")
                    + " (the program could not be asked for the values)");
        }
        return String.join(", and ", parts);
    }

    /** Returns the member to query about settings: the primary, or else the healthiest running member. Empty if none is running. */
    Optional<PodExec> memberToAsk(Component component) {
        return component.members().stream()
                .filter(member -> member.health() != Health.DOWN)
                .max(Comparator.comparing(Member::leads)
                        .thenComparing(Member::healthy)
                        .thenComparing(member -> member.health() != Health.UNKNOWN))
                .map(member -> exec(member.name()));
    }

    Optional<Syntax> syntax(FileRef file) {
        Optional<Syntax> known = Syntax.ofFile(file.name()).or(() -> store.syntax(file));
        String declared = Pods.annotation(state.resource(), FORMAT).orElse(null);
        if (known.isPresent() || declared == null) {
            return known.or(() -> Syntax.usualFor(file.name()));
        }
        return Optional.of(Syntax.named(declared.strip())
                .orElseThrow(() -> new Refusal("the annotation " + FORMAT + " is '" + declared + "'; choose from "
                        + List.of(Syntax.values()))));
    }

    List<PodExec> running() {
        return state.running(container).stream().map(this::exec).toList();
    }

    /** Runs the query on all members in parallel. Returns the non-empty results by member name, in the members' order. */
    static <T> Map<String, T> askEach(List<PodExec> members, Function<PodExec, Optional<T>> question) {
        Iterator<Optional<T>> answers = Parallel.map(members, question).iterator();
        Map<String, T> byMember = new LinkedHashMap<>();
        members.forEach(member -> answers.next().ifPresent(answer -> byMember.put(member.name(), answer)));
        return byMember;
    }

    /** Returns exec access to the member's database container. Throws a retryable error if that container is not running. */
    PodExec exec(String member) {
        Pod pod = state.pod(member).orElseThrow(() -> new IllegalStateException(member + " has no pod"));
        if (!Pods.running(pod, container)) {
            throw new IllegalStateException(member + " " + Pods.whyNotReady(pod));
        }
        return exec(pod);
    }

    private PodExec exec(Pod pod) {
        return new PodExec(state, pod, container, files, () -> startCommand(database()));
    }

    /** Reads a Secret's field, without the trailing newline that kubectl create secret --from-file keeps. */
    String secret(SecretField field) {
        Secret secret = Lookup.find(state.api().secrets(), state.namespace(), field.secret())
                .orElseThrow(() -> new Refusal("there is no Secret " + field.secret() + " in namespace "
                        + state.namespace() + "; check the name given to --set-from-secret"));
        String encoded = secret.getData().get(field.field());
        if (encoded == null) {
            throw new Refusal("Secret " + field.secret() + " has no field " + field.field() + "; it has "
                    + Names.list(secret.getData().keySet()));
        }
        return FileHolder.text(encoded)
                .orElseThrow(() -> new Refusal(field + " is not UTF-8 text"))
                .replaceFirst("\r?\n\\z", "");
    }
}
