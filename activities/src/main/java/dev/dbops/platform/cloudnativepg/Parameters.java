package dev.dbops.platform.cloudnativepg;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.engine.postgres.PostgresSettings;
import dev.dbops.engine.postgres.Psql;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.cloudnativepg.Replication.Instance;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import dev.dbops.spi.SettingsStore;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** PostgreSQL's settings, which are kept in the Cluster's spec.postgresql.parameters. */
final class Parameters extends PostgresSettings implements DatabaseStore, SettingsDriver.InPlaceRestart {
    private final ClusterApi cluster;

    Parameters(ClusterApi cluster) {
        this.cluster = cluster;
    }

    @Override
    public Optional<DatabaseStore> databaseStore() {
        return Optional.of(this);
    }

    @Override
    public String name() {
        return "spec.postgresql.parameters of Cluster " + cluster.ref().name();
    }

    @Override
    public Syntax syntax() {
        return Syntax.POSTGRESQL;
    }

    @Override
    public Map<String, String> read(PodExec member) {
        return cluster.read().parameters();
    }

    /** Validates the setting changes with a dry run: CloudNativePG's webhook rejects some parameters, and resets some removed ones to its defaults. */
    @Override
    protected List<SettingDiff> place(PodExec primary, List<SettingDiff> edits, Psql.Server server) {
        Map<String, String> stored = read(primary);
        List<SettingDiff> inStore = edits.stream()
                .map(edit -> edit.inDatabaseStore(stored.get(edit.key())))
                .toList();
        List<SettingDiff> placed = super.place(primary, inStore, server);
        for (SettingDiff edit : placed) {
            if (edit.secret() && edit.after() != null) {
                throw new Refusal(edit.key() + " is a secret, and would be stored in plain text in " + name());
            }
        }
        Map<String, String> result = dryRun(placed);
        for (SettingDiff edit : placed) {
            if (!Objects.equals(result.get(edit.key()), edit.after())) {
                throw new Refusal("CloudNativePG would set " + edit.key() + " to '"
                        + edit.show(result.getOrDefault(edit.key(), ""))
                        + "' instead of what you asked for; request that value, or another that CloudNativePG accepts");
            }
        }
        return placed;
    }

    /** Returns the parameters as CloudNativePG's webhook would store them. Masks secret values in the webhook's error, which quotes them. */
    private Map<String, String> dryRun(List<SettingDiff> edits) {
        try {
            return ClusterObject.of(Patch.dryRun(cluster.resource(), patch -> put(edits, patch)))
                    .parameters();
        } catch (Refusal rejected) {
            throw new Refusal(SettingDiff.mask(String.valueOf(rejected.getMessage()), edits));
        }
    }

    /** Writes the parameters to the Cluster and waits for every instance to load them, since only then does PostgreSQL say which need a restart. */
    @Override
    public void write(PodExec member, List<SettingDiff> edits) {
        cluster.edit((now, patch) -> {
            put(edits, patch);
            if (edits.stream().anyMatch(edit -> !edit.effect().live())) {
                TemplateValue same = new TemplateValue.Image(ClusterObject.CONTAINER, now.image(), List.of());
                now.holdRollout(same, same, patch);
            }
        });

        cluster.waitFor("the instances to load the parameters").until(() -> {
            for (Pod pod : cluster.pods()) {
                PodExec instance = new PodExec(member.state(), pod, member.container(), List.of(), member.startup());
                if (Pods.ready(pod) && !reloadsWith(instance, edits, "custom.conf")) {
                    return Finding.notYet(instance.name() + " has not loaded the new parameters");
                }
            }
            return Finding.found(true);
        });
    }

    private static void put(List<SettingDiff> edits, Patch patch) {
        edits.forEach(edit -> patch.at("/spec/postgresql/parameters").put(edit.key(), edit.after()));
    }

    @Override
    public void restartInPlace(PodExec member) {
        ClusterObject seen = cluster.read();
        Instance.State state = Instance.ask(member.state(), member.pod()).state();
        if (state != null && state.pendingRestart() && !seen.phase().equals(ClusterObject.RESTARTING_PRIMARY)) {
            cluster.request(seen, ClusterObject.RESTARTING_PRIMARY, "dbops has lowered a parameter", Map.of());
        }
    }

    /** A settings store with no files to edit, because CloudNativePG generates PostgreSQL's configuration files from the Cluster's spec. */
    record NoFiles(ComponentState state) implements SettingsStore {
        @Override
        public List<MountedFile> files() {
            return List.of();
        }

        @Override
        public String read(FileRef file) {
            throw new Refusal(state.workload().title() + " has no file " + file);
        }

        @Override
        public List<String> requireWritable(Collection<FileRef> files) {
            return List.of();
        }

        @Override
        public void write(List<FileDiff> versions) {
            throw new Refusal(state.workload().title() + " has no files");
        }

        @Override
        public boolean operated() {
            return ClusterObject.of(state.resource()).lone();
        }

        @Override
        public Optional<Pending> unfinished(Collection<FileRef> files) {
            return state.pods().stream()
                    .map(pod -> Instance.ask(state, pod))
                    .filter(instance ->
                            instance.state() == null || instance.state().pendingRestart())
                    .map(instance -> new Pending(instance.name() + " has not yet restarted with the new parameters"))
                    .findFirst();
        }
    }
}
