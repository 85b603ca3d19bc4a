package dev.dbops.platform.cloudnativepg;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.engine.postgres.PostgresSettings;
import dev.dbops.engine.postgres.Psql;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** PostgreSQL's settings, which are kept in the Cluster's spec.postgresql.parameters. */
final class Parameters extends PostgresSettings implements DatabaseStore {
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

    /** The operator's webhook refuses the parameters that are its own, and puts a default of its own in place of some that are removed. */
    @Override
    protected List<SettingDiff> place(PodExec primary, List<SettingDiff> edits, Psql.Server server) {
        Map<String, String> stored = read(primary);
        List<SettingDiff> placed = super.place(
                primary,
                edits.stream()
                        .map(edit -> edit.inDatabaseStore(stored.get(edit.key())))
                        .toList(),
                server);
        placed.stream()
                .filter(edit -> edit.secret() && edit.after() != null)
                .findFirst()
                .ifPresent(edit -> {
                    throw new Refusal(edit.key() + " would be kept in " + name() + ": no place for a secret");
                });
        Map<String, String> result = rehearse(placed);
        for (SettingDiff edit : placed) {
            if (!Objects.equals(result.get(edit.key()), edit.after())) {
                throw new Refusal("CloudNativePG would make " + edit.key() + " '"
                        + edit.show(result.getOrDefault(edit.key(), "")) + "' instead; set that, or another value");
            }
        }
        return placed;
    }

    /** The parameters as the operator's webhook would leave them. Its objection quotes the value. */
    private Map<String, String> rehearse(List<SettingDiff> edits) {
        try {
            return ClusterObject.of(Patch.rehearse(cluster.resource(), patch -> put(edits, patch)))
                    .parameters();
        } catch (Refusal objection) {
            throw new Refusal(SettingDiff.mask(String.valueOf(objection.getMessage()), edits));
        }
    }

    /** Returns once the instances have loaded them: only then does it show which of them the operator will restart. */
    @Override
    public void write(PodExec member, List<SettingDiff> edits) {
        cluster.edit((now, patch) -> {
            put(edits, patch);
            if (edits.stream().anyMatch(edit -> !edit.effect().live())) {
                TemplateValue same = new TemplateValue.Image(
                        ClusterObject.CONTAINER,
                        now.template().container(ClusterObject.CONTAINER).image(),
                        List.of());
                Supervision.take(now, same, same, patch);
            }
        });
        ComponentState state = member.state();
        cluster.waitFor("the instances to load the parameters")
                .until(() -> Finding.unless(
                        cluster.pods().stream()
                                .filter(Pods::ready)
                                .map(pod -> new PodExec(state, pod, member.container(), List.of(), member.startup()))
                                .filter(instance -> !reloadsWith(instance, edits, "custom.conf"))
                                .map(instance -> instance.name() + " does not have them")
                                .findFirst()
                                .map(Pending::new),
                        true));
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
}
