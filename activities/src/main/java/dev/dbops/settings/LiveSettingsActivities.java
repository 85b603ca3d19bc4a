package dev.dbops.settings;

import static java.util.Objects.requireNonNull;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.ClientHold;
import dev.dbops.reconfigure.Assessment;
import dev.dbops.reconfigure.SettingsActivities;
import dev.dbops.reconfigure.SettingsVersion;
import dev.dbops.settings.SettingsChange.Baseline;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Assesses, saves, stores and restores settings. {@link SettingsWait} applies them to the members. */
public record LiveSettingsActivities(Clusters clusters) implements SettingsActivities {
    @Override
    public List<String> componentsSavedBy(ClusterRef cluster, String operationId) {
        return SettingsHistory.componentsSavedBy(clusters.api(), cluster, operationId);
    }

    @Override
    public Assessment assessSettings(Scope scope, Component seen, Requested requested) {
        LiveComponent live = clusters.component(scope);
        SettingsHistory history = new SettingsHistory(clusters.api(), scope.cluster(), scope.component());
        return retrying("the database to check the settings", scope, () -> {
            ComponentConfig config = new ComponentConfig(live);
            Component component = current(live, config.state(), seen);
            ChangeBuilder builder = ChangeBuilder.of(config, component, history);
            return new Assessor(config, builder.build(requested))
                    .assess(component, requested, history, builder.copies());
        });
    }

    @Override
    public String storeSettings(Scope scope, Component seen, Requested requested, List<Assessment.Change> planned) {
        LiveComponent live = clusters.component(scope);
        return retrying("the settings to be stored", scope, () -> {
            ComponentConfig config = new ComponentConfig(live);
            SettingsChange settings = saved(scope).orElse(null);
            if (settings == null) {
                SettingsHistory history = new SettingsHistory(clusters.api(), scope.cluster(), scope.component());
                Component component = current(live, config.state(), seen);
                SettingsChange built = ChangeBuilder.of(config, component, history)
                        .build(requested)
                        .with(Baseline.of(config, component, requested.restore() != null));
                new Assessor(config, built).requireAsPlanned(requested, planned);
                String operation = requireNonNull(Heartbeat.info().getWorkflowId());
                settings = history.save(secretName(scope), operation, config.state(), built);
            }
            try {
                new SettingsWriter(config, settings).write();
            } catch (PermanentFailure rejected) { // a Kubernetes operator's error may quote a secret value, so mask it
                throw new PermanentFailure(settings.mask(String.valueOf(rejected.getMessage())));
            }
            return settings.changes()
                    ? "the previous settings are in Secret " + secretName(scope)
                    : "the new settings were already stored";
        });
    }

    @Override
    public void requireStored(Scope scope) {
        waitFor(scope, SettingsVersion.NEW).requireStored();
    }

    @Override
    public void deliverSettings(Scope scope, SettingsVersion version) {
        waitFor(scope, version).deliver();
    }

    @Override
    public String reloadMember(Scope scope, SettingsVersion version, String member) {
        return waitFor(scope, version).reload(member);
    }

    @Override
    public PauseResult restartPrimaryInPlace(
            Scope scope, SettingsVersion version, String member, @Nullable PlannedPause promise) {
        return waitFor(scope, version)
                .restartInPlace(member, new ClientHold(clusters, scope, clusters.component(scope), promise));
    }

    @Override
    public void awaitOperator(Scope scope, SettingsVersion version) {
        waitFor(scope, version).awaitOperator(scope.memberTimeout());
    }

    @Override
    public String confirmMembers(Scope scope, SettingsVersion version, List<String> members) {
        waitFor(scope, version).confirm(members);
        return Names.list(members) + " came back healthy, with the settings";
    }

    @Override
    public String confirmSettings(Scope scope) {
        String evidence = waitFor(scope, SettingsVersion.NEW).confirm(null);
        SettingsHistory.recordOutcome(clusters.api(), scope.cluster().namespace(), secretName(scope), "applied");
        return "every member " + evidence;
    }

    @Override
    public @Nullable String reasonToKeepSettings(Scope scope) {
        SettingsChange saved = saved(scope).filter(SettingsChange::changes).orElse(null);
        try {
            return saved == null ? null : new SettingsRollback(clusters.component(scope), saved).reasonToKeep();
        } catch (RuntimeException fault) { // if we cannot tell whether to keep the new settings, roll back
            Faults.rethrowIfFatal(fault);
            return null;
        }
    }

    @Override
    public @Nullable Assessment restoreSettings(Scope scope) {
        SettingsChange saved = saved(scope).filter(SettingsChange::changes).orElse(null);
        if (saved == null) {
            return null;
        }
        LiveComponent live = clusters.component(scope);
        Supplier<SettingsWriter> writer = () -> new SettingsWriter(new ComponentConfig(live), saved);
        List<String> warnings = new ArrayList<>();
        warnings.addAll(
                retrying("the files to be restored", scope, () -> writer.get().restoreFiles()));
        warnings.addAll(retrying(
                "the settings to be restored", scope, () -> writer.get().restoreDatabaseStore()));
        List<String> lockedOut = waitFor(scope, SettingsVersion.PREVIOUS).restoreLogins();
        return retrying("the members to report their settings", scope, () -> {
            ComponentConfig config = new ComponentConfig(live);
            return new Assessor(config, saved.restoredIn(config.store()))
                    .assessRestored(live.snapshot().component(), warnings, lockedOut);
        });
    }

    @Override
    public void closeRollback(Scope scope) {
        SettingsHistory.recordOutcome(clusters.api(), scope.cluster().namespace(), secretName(scope), "restored");
    }

    private SettingsWait waitFor(Scope scope, SettingsVersion version) {
        String name = secretName(scope);
        SettingsChange saved = saved(scope)
                .orElseThrow(() -> new PermanentFailure("someone has deleted the Secret " + name
                        + ", in which this operation saved the settings, so it cannot continue or roll back"));
        String token = name.substring(name.length() - 8) + (version == SettingsVersion.NEW ? "n" : "p");
        return new SettingsWait(clusters.component(scope), scope, saved, version, new Delivery(token));
    }

    /** Returns the component's state. Reuses the state that the workflow saw if no pod's readiness has changed, to avoid querying every member. */
    private static Component current(LiveComponent live, ComponentState state, Component seen) {
        boolean same = seen.members().stream()
                .allMatch(member -> state.pod(member.pod()).map(Pods::ready).equals(Optional.of(member.ready())));
        return same ? seen : live.snapshot().component();
    }

    private static <T> T retrying(String awaited, Scope scope, Supplier<T> work) {
        return new Wait(awaited, scope.limit(), "see the pods' logs, then try again", List.of())
                .until(() -> Finding.found(work.get()));
    }

    /** Returns the settings change that this workflow run saved in a Kubernetes Secret for rollback and undo, or empty if it has not saved one yet. */
    private Optional<SettingsChange> saved(Scope scope) {
        return SettingsHistory.find(clusters.api(), scope.cluster().namespace(), secretName(scope));
    }

    private static String secretName(Scope scope) {
        return SettingsHistory.secretName(Heartbeat.runId().orElseThrow(), scope.component());
    }
}
