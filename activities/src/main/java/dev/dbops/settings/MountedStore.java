package dev.dbops.settings;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Workload.Deployer;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.BorrowedFields;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Writers;
import dev.dbops.platform.ClusterNames;
import dev.dbops.platform.Managers;
import dev.dbops.platform.WorkloadSummaries;
import dev.dbops.spi.SettingsStore;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Stores settings by writing directly to the ConfigMaps and Secrets that a workload mounts. */
public record MountedStore(KubernetesClient client, ClusterRef cluster, String workload, PodSpec pod)
        implements SettingsStore {
    @Override
    public List<MountedFile> files() {
        Map<FileHolder, Map<String, String>> cache = new HashMap<>();
        return Mounts.all(
                pod, holder -> cache.computeIfAbsent(holder, this::texts).keySet());
    }

    @Override
    public String read(FileRef file) {
        String text = texts(FileHolder.of(file)).get(file.name());
        if (text == null) {
            throw new PermanentFailure("someone has removed " + file.name() + " or its " + file.holder()
                    + ", so its settings cannot be read; restore it and try again");
        }
        return text;
    }

    @Override
    public String lastWriter(FileRef file) {
        return find(FileHolder.of(file))
                .flatMap(object -> Writers.of(object, "data", file.name()))
                .map(writer -> "someone else (" + writer + ")")
                .orElse("someone else");
    }

    @Override
    public List<String> requireWritable(Collection<FileRef> files) {
        List<FileHolder> holders = files.stream().map(FileHolder::of).distinct().toList();
        List<User> users = holders.isEmpty() ? List.of() : users();
        // Look up the workload's real cluster name, since the user may have typed the workload's name instead.
        String own = users.stream()
                .filter(user -> user.name().equals(workload))
                .map(User::cluster)
                .max(Comparator.comparing(cluster.name()::equals))
                .orElse(cluster.name());
        List<String> warnings = new ArrayList<>();
        for (FileHolder holder : holders) {
            find(holder).ifPresent(object -> requireEditable(holder, object));
            Set<String> others = new TreeSet<>();
            for (User user : users) {
                if (!user.mounted().contains(holder)
                        || (user.name().equals(workload) && user.cluster().equals(own))) {
                    continue;
                }
                if (user.cluster().equals(own)) {
                    warnings.add(user.name() + " mounts " + holder
                            + " too, and will get the change when it next reads the file");
                } else {
                    others.add(user.cluster());
                }
            }
            if (!others.isEmpty()) {
                throw new Refusal(holder + " is also mounted by " + Names.list(others)
                        + ", which would get the change unchecked; give " + cluster.name()
                        + " one of its own, so that no other cluster is affected");
            }
        }
        return warnings;
    }

    private static void requireEditable(FileHolder holder, HasMetadata object) {
        if (FileHolder.immutable(object)) {
            throw new Refusal(holder + " is immutable; mount a new one that has the change instead");
        }
        for (OwnerReference owner : object.getMetadata().getOwnerReferences()) {
            if (Boolean.TRUE.equals(owner.getController())
                    && !owner.getApiVersion().equals("apps/v1")) {
                throw new Refusal(holder + " is owned by " + owner.getKind() + " " + owner.getName()
                        + ", which would undo the change; make the change in that owner's spec instead");
            }
        }
    }

    private record User(String name, String cluster, Collection<FileHolder> mounted) {}

    private List<User> users() {
        Map<String, Collection<FileHolder>> mounted = new HashMap<>();
        ClusterNames names = new ClusterNames(WorkloadSummaries.list(
                client,
                cluster.namespace(),
                "",
                whole -> mounted.put(Pods.uid(whole), Mounts.holders(ClusterNames.podSpec(whole)))));
        return names.workloads().stream()
                .map(each -> new User(
                        Pods.name(each), names.clusterOf(each), mounted.getOrDefault(Pods.uid(each), List.of())))
                .toList();
    }

    @Override
    public void write(List<FileDiff> files) {
        files.stream().collect(groupingBy(file -> FileHolder.of(file.ref()))).forEach(this::write);
    }

    private void write(FileHolder holder, List<FileDiff> files) {
        HasMetadata object = find(holder)
                .orElseThrow(() -> new PermanentFailure("someone has removed " + holder
                        + ", so the settings cannot be written; restore it and try again"));
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        for (FileDiff file : files) {
            String key = file.ref().name();
            if (!file.before().equals(FileHolder.texts(object).get(key))) {
                throw new ConcurrentModificationException(file + " changed while it was being written");
            }
            FileHolder.put(object, key, file.after());
            patch.withObjectProperty("data").putNull(key);
        }
        Optional<String> note = BorrowedFields.note(object, patch);
        note.ifPresent(text -> object.getMetadata().getAnnotations().put(BorrowedFields.ANNOTATION, text));
        client.resource(object).update();
    }

    @Override
    public void giveBack(Collection<FileRef> files) {
        for (FileHolder holder : files.stream().map(FileHolder::of).distinct().toList()) {
            find(holder)
                    .ifPresent(object -> BorrowedFields.givenBack(object).ifPresent(entries -> {
                        object.getMetadata().setManagedFields(entries);
                        object.getMetadata().getAnnotations().remove(BorrowedFields.ANNOTATION);
                        client.resource(object).update();
                    }));
        }
    }

    /** Returns the tool, such as Helm, that deploys the file. Assumes that it owns a Secret's unclaimed key, since managedFields omits keys set by stringData. */
    @Override
    public Optional<Deployer> deployer(FileRef file) {
        String path = "data." + file.name();
        return find(FileHolder.of(file))
                .flatMap(Managers::ofSource)
                .map(tool -> file.secret() && !tool.others().containsKey(path)
                        ? new Deployer(tool.name(), tool.failsOnConflict(), List.of(path), tool.others())
                        : tool);
    }

    private Optional<HasMetadata> find(FileHolder holder) {
        return holder.find(client, cluster.namespace());
    }

    private Map<String, String> texts(FileHolder holder) {
        return find(holder).map(FileHolder::texts).orElse(Map.of());
    }
}
