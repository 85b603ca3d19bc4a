package dev.dbops.settings;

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
import dev.dbops.reconfigure.SecretField;
import dev.dbops.spi.SettingsStore;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One component as it was just read: where its settings are stored, who knows them, and the way into its members. */
final class ComponentConfig {
    static final String FORMAT = "dbops.dev/format";

    private final ComponentState state;
    private final String container;
    private final SettingsStore store;
    private final List<MountedFile> files;
    private final SettingsDrivers drivers;
    private final Map<FileRef, Boolean> visible = new ConcurrentHashMap<>();
    private final Map<String, StartCommand> startups = new ConcurrentHashMap<>();

    ComponentConfig(LiveComponent live) {
        this.state = live.read();
        this.container = live.engine().container();
        this.store = live.managed().settings(state);
        this.files = store.files();
        this.drivers = new SettingsDrivers(
                live.engine().settingsDriver(running()).orElse(null), ProfileRules.of(Profile.of(state.resource())));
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

    List<MountedFile> files() {
        return files;
    }

    SettingsDrivers driver() {
        return drivers;
    }

    Container database() {
        return state.podSpec().getContainers().stream()
                .filter(spec -> spec.getName().equals(container))
                .findFirst()
                .orElseThrow(() -> new PermanentFailure(component() + " no longer has the container " + container));
    }

    List<MountedFile> filesOf(Container spec) {
        return Mounts.files(
                state.podSpec(),
                spec,
                spec.getName(),
                holder -> files.stream()
                        .map(MountedFile::ref)
                        .filter(ref -> FileHolder.of(ref).equals(holder))
                        .map(FileRef::name)
                        .toList());
    }

    StartCommand startup(Container spec) {
        return startups.computeIfAbsent(spec.getName(), name -> StartCommand.of(spec, filesOf(spec), store::read));
    }

    MountedFile mounted(FileRef ref) {
        return files.stream()
                .filter(file -> file.ref().equals(ref))
                .findFirst()
                .orElseThrow(() -> new PermanentFailure(component() + " no longer mounts " + ref));
    }

    /** Whether the file can be looked at in the members, which takes a mount in a running container, and cat. */
    boolean visible(FileRef ref) {
        return visible.computeIfAbsent(
                ref,
                file -> mounted(file).container() != null
                        && running().stream()
                                .limit(1)
                                .allMatch(member -> member.file(file).isPresent()));
    }

    Optional<Syntax> syntax(FileRef file) {
        return Syntax.ofFile(file.name())
                .or(() -> store.syntax(file))
                .or(() -> Pods.annotation(state.resource(), FORMAT)
                        .map(name -> Syntax.named(name.strip())
                                .orElseThrow(() -> new Refusal(
                                        FORMAT + " is '" + name + "'; choose from " + List.of(Syntax.values())))))
                .or(() -> Syntax.usualFor(file.name()));
    }

    List<PodExec> running() {
        return state.running(container).stream().map(this::console).toList();
    }

    /** Throws a passing fault unless its database's container runs. */
    PodExec console(String member) {
        Pod pod = state.pod(member).orElseThrow(() -> new IllegalStateException(member + " has no pod"));
        if (!Pods.running(pod, container)) {
            throw new IllegalStateException(member + " " + Pods.whyNotReady(pod));
        }
        return console(pod);
    }

    private PodExec console(Pod pod) {
        return new PodExec(state, pod, container, files, () -> startup(database()));
    }

    /** Less one last line end, which kubectl create secret --from-file keeps and nobody means. */
    String secret(SecretField field) {
        Secret secret = Lookup.find(state.api().secrets(), state.namespace(), field.secret())
                .orElseThrow(() ->
                        new Refusal("there is no Secret " + field.secret() + " in namespace " + state.namespace()));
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
