package dev.dbops.settings;

import static java.util.Objects.requireNonNull;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Wait;
import dev.dbops.clients.HeldClients;
import dev.dbops.clients.PromisedHold;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Scope;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.ClientHold;
import dev.dbops.reconfigure.Assessment;
import dev.dbops.reconfigure.SettingsActivities;
import dev.dbops.reconfigure.SettingsVersion;
import dev.dbops.settings.SettingsHistory.Backup;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Drafts, saves, stores and restores settings. {@link SettingsWait} sees them into the members. */
public record LiveSettingsActivities(Clusters clusters) implements SettingsActivities {

    @Override
    public List<String> componentsSavedBy(ClusterRef cluster, String operationId) {
        List<String> components = backups(cluster).all().stream()
                .filter(backup -> backup.operation().equals(operationId))
                .map(Backup::component)
                .distinct()
                .toList();
        if (components.isEmpty()) {
            throw new Refusal(Drafter.nothingSaved(operationId));
        }
        return components;
    }

    @Override
    public Assessment assessSettings(Scope scope, Component seen, SettingsActivities.Requested wanted) {
        LiveComponent live = clusters.component(scope);
        List<Backup> earlier = backups(scope.cluster()).of(scope.component());
        return retrying("the database to say what it makes of the settings", scope, () -> {
            ComponentConfig config = new ComponentConfig(live);
            Component component = current(live, config, seen);
            Drafter drafter = new Drafter(config, component, earlier);
            SettingsChange settings = drafter.draft(wanted);
            List<String> warnings = new ArrayList<>(config.store()
                    .requireWritable(settings.files().stream()
                            .filter(FileDiff::changes)
                            .map(FileDiff::ref)
                            .toList()));
            settings.files().stream()
                    .filter(file -> file.changes()
                            && file.rendering() != null
                            && file.rendering().parameters().isEmpty())
                    .forEach(file -> warnings.add(
                            file + " is given to the operator whole, so it will no longer follow its template"));
            earlier.stream()
                    .findFirst()
                    .filter(last -> last.open() && last.settings().changes())
                    .ifPresent(last -> warnings.add(last.operation() + " wrote settings and did not see them in effect;"
                            + " the previous ones are in Secret " + last.name()));
            if (Drafter.witness(component).isEmpty() && config.driver().engine().isPresent()) {
                warnings.add("no member runs, so the database could not check the names and values");
            }
            warnings.addAll(drafter.copies().warnings(settings.refs()));
            Consequences consequences = new Consequences(config, drafter.witness(), settings);
            warnings.addAll(consequences.showCommands());
            return new Inspector(config, settings)
                    .assess(component, unsettled(earlier), replacesFile(wanted), warnings)
                    .with(consequences.hazards(wanted));
        });
    }

    @Override
    public String storeSettings(
            Scope scope, Component seen, SettingsActivities.Requested wanted, List<Assessment.Change> planned) {
        LiveComponent live = clusters.component(scope);
        SettingsHistory backups = backups(scope.cluster());
        return retrying("the settings to be stored", scope, () -> {
            ComponentConfig config = new ComponentConfig(live);
            Backup backup = backups.find(run(), scope.component()).orElseGet(() -> {
                List<Backup> earlier = backups.of(scope.component());
                Component component = current(live, config, seen);
                SettingsChange settings = new Drafter(config, component, earlier)
                        .draft(wanted)
                        .from(Baseline.of(config, component, wanted));
                new Inspector(config, settings).requireAsPlanned(planned, replacesFile(wanted));
                return backups.save(requireNonNull(info().getWorkflowId()), run(), config.state(), settings, earlier);
            });
            try {
                new SettingsWriter(config, backup.settings()).write();
            } catch (PermanentFailure rejected) { // an operator's complaint may quote the value
                throw new PermanentFailure(backup.settings().mask(String.valueOf(rejected.getMessage())));
            }
            return backup.settings().changes()
                    ? "the previous settings are in Secret " + backup.name()
                    : "it was stored already";
        });
    }

    @Override
    public void requireStored(Scope scope) {
        uptake(scope, SettingsVersion.NEW).requireStored();
    }

    @Override
    public void deliverSettings(Scope scope, SettingsVersion revision) {
        uptake(scope, revision).deliver();
    }

    @Override
    public String reloadMember(Scope scope, SettingsVersion revision, String member) {
        return uptake(scope, revision).reload(member);
    }

    @Override
    public HeldClients restartPrimaryInPlace(
            Scope scope, SettingsVersion revision, String member, @Nullable PromisedHold promise) {
        return uptake(scope, revision)
                .restartInPlace(member, new ClientHold(clusters, scope, clusters.component(scope), promise));
    }

    @Override
    public void awaitOperator(Scope scope, SettingsVersion revision) {
        uptake(scope, revision).awaitOperator(scope.memberTimeout());
    }

    @Override
    public String confirmMembers(Scope scope, SettingsVersion revision, List<String> members) {
        uptake(scope, revision).confirm(Optional.of(members));
        return Names.list(members) + " came back healthy, with the settings";
    }

    @Override
    public String confirmSettings(Scope scope) {
        String evidence = uptake(scope, SettingsVersion.NEW).confirm(Optional.empty());
        backups(scope.cluster()).close(run(), scope.component(), "applied");
        return "every member " + evidence;
    }

    @Override
    public @Nullable String reasonToKeepSettings(Scope scope) {
        Optional<SettingsChange> saved = backups(scope.cluster())
                .find(run(), scope.component())
                .map(Backup::settings)
                .filter(SettingsChange::changes);
        try {
            return saved.flatMap(settings -> {
                        LiveComponent live = clusters.component(scope);
                        return new Repair(new ComponentConfig(live), live.look().component(), settings).evidence();
                    })
                    .orElse(null);
        } catch (RuntimeException fault) { // without evidence, the rollback goes ahead
            Faults.rethrowIfFatal(fault);
            return null;
        }
    }

    @Override
    public @Nullable Assessment restoreSettings(Scope scope) {
        Optional<Backup> backup = backups(scope.cluster()).find(run(), scope.component());
        if (backup.isEmpty() || !backup.get().settings().changes()) {
            return null;
        }
        LiveComponent live = clusters.component(scope);
        SettingsChange saved = backup.get().settings();
        List<String> warnings = new ArrayList<>(retrying(
                "the files to be restored",
                scope,
                () -> new SettingsWriter(new ComponentConfig(live), saved).restoreFiles()));
        warnings.addAll(retrying(
                "the settings to be restored",
                scope,
                () -> new SettingsWriter(new ComponentConfig(live), saved).restoreDatabaseStore()));
        List<String> lockedOut = uptake(scope, SettingsVersion.PREVIOUS).readmit();
        return retrying("the members to say which settings they have", scope, () -> {
            ComponentConfig config = new ComponentConfig(live);
            return new Inspector(config, saved.restoredIn(config.store()))
                    .assess(live.look().component(), Set.of(), true, warnings)
                    .restarting(lockedOut);
        });
    }

    @Override
    public void closeRollback(Scope scope) {
        backups(scope.cluster()).close(run(), scope.component(), "restored");
    }

    private SettingsWait uptake(Scope scope, SettingsVersion revision) {
        Backup backup = backups(scope.cluster())
                .find(run(), scope.component())
                .orElseThrow(() -> new PermanentFailure(
                        "someone has deleted the Secret in which this operation saved the settings"));
        String token =
                backup.name().substring(backup.name().length() - 8) + (revision == SettingsVersion.NEW ? "n" : "p");
        return new SettingsWait(clusters.component(scope), scope, backup.settings(), revision, new Delivery(token));
    }

    /** The workflow's snapshot spares a second round of questions, as long as the pods are the same. */
    private static Component current(LiveComponent live, ComponentConfig config, Component seen) {
        boolean same = seen.members().stream()
                .allMatch(member -> config.state()
                        .pod(member.pod())
                        .filter(pod -> Pods.ready(pod) == member.ready())
                        .isPresent());
        return same ? seen : live.look().component();
    }

    /** Files whose last change was never seen through: that a member has one does not show that its program has. */
    private static Set<FileRef> unsettled(List<Backup> newestFirst) {
        Set<FileRef> seen = new HashSet<>();
        Set<FileRef> unsettled = new HashSet<>();
        for (Backup backup : newestFirst) {
            backup.settings().refs().stream()
                    .filter(seen::add)
                    .filter(file -> backup.open())
                    .forEach(unsettled::add);
        }
        return unsettled;
    }

    private static boolean replacesFile(SettingsActivities.Requested wanted) {
        return wanted.files().stream().anyMatch(file -> file.content() != null);
    }

    private static <T> T retrying(String awaited, Scope scope, Supplier<T> work) {
        return new Wait(awaited, scope.limit(), "see the pods' logs, then try again", List.of())
                .until(() -> Finding.found(work.get()));
    }

    private SettingsHistory backups(ClusterRef cluster) {
        return new SettingsHistory(clusters.kubernetes().api(), cluster);
    }

    private static String run() {
        return requireNonNull(info().getWorkflowRunId());
    }

    private static ActivityInfo info() {
        return Activity.getExecutionContext().getInfo();
    }
}
