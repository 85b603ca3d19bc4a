package dev.dbops.activities;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Versions;
import dev.dbops.engine.CommandJob;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Hazards;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.StopRecords;
import dev.dbops.postcondition.DataActivities;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.ImageCheck;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;

/** Checks that a database's data survived an operation, and that a new image can open the existing data. */
public record LiveDataActivities(Clusters clusters) implements DataActivities {
    @Override
    public Report checkData(Scope scope, List<DataPosition> recorded, boolean sinceStop) {
        LiveComponent live = clusters.component(scope);
        return live.await("the data of " + scope.component() + " to be checked", scope.limit(), snapshot -> {
            Optional<DataCheck> check = live.engine().dataCheck();
            if (check.isEmpty()
                    || snapshot.component().database().source() != null
                    || snapshot.component().replicas() == 0) {
                return Finding.found(new Report(List.of(), null, null));
            }
            return compare(
                    scope, check.get(), snapshot, sinceStop ? StopRecords.positions(snapshot.state()) : recorded);
        });
    }

    /** Compares the data with the recorded positions (such as LSNs). Reads the new positions first, so that the next check misses no loss. */
    private static Finding<Report> compare(
            Scope scope, DataCheck check, LiveComponent.Snapshot snapshot, List<DataPosition> recorded) {
        List<DataPosition> now = check.positions(snapshot.state(), snapshot.component());
        if (recorded.isEmpty()) {
            boolean serves = snapshot.component().problem().isEmpty();
            boolean unreported = now.isEmpty() && serves && !scope.restoring();
            return Finding.found(new Report(now, null, unreported ? "the database did not report its position" : null));
        }
        DataCheck.Comparison comparison = check.compare(snapshot.state(), snapshot.component(), recorded);
        if (comparison instanceof DataCheck.Missing missing) {
            return Finding.found(new Report(now, missing.what(), null));
        } else if (comparison instanceof DataCheck.Unknown unknown) {
            // During a rollback, do not wait for the data check: the database may not respond until the rollback has
            // finished.
            return scope.restoring() || scope.accepts(HazardCode.UNCHECKED)
                    ? Finding.found(new Report(List.of(), null, scope.restoring() ? null : unknown.why()))
                    : Finding.notYet(unknown.why());
        }
        return Finding.found(new Report(now, null, null));
    }

    @Override
    public void requireSameDatabase(Scope scope, String image) {
        LiveComponent live = clusters.component(scope);
        Optional<KnownDatabase> present = live.read().podSpec().getContainers().stream()
                .filter(container -> container.getName().equals(live.engine().container()))
                .flatMap(container -> KnownDatabase.in(container).stream())
                .findFirst()
                .or(() -> KnownDatabase.ofEngine(live.engine().name()));
        KnownDatabase wanted = KnownDatabase.ofImage(image).orElse(KnownDatabase.OTHER);
        if (present.isPresent() && wanted != KnownDatabase.OTHER && wanted != present.get()) {
            throw new Refusal(scope.component() + " runs " + present.get() + ", and " + image + " is an image of "
                    + wanted + "; give an image of the database that it runs");
        }
    }

    @Override
    public ImageReport checkImage(Scope scope, String image, String key) {
        LiveComponent live = clusters.component(scope);
        LiveComponent.Snapshot snapshot = live.snapshot();
        Component component = snapshot.component();
        Optional<ImageCheck> check = live.engine().imageCheck();
        Optional<Pod> model = snapshot.state().pods().stream().findFirst();
        Versions opens = component.database().opens();
        if (check.isEmpty() || model.isEmpty() || opens == null) {
            return new ImageReport(null, "no member reports its version");
        }
        var command = check.get().versionCommand();
        CommandJob.Result result = new CommandJob(snapshot.state())
                .checkVersion(key, model.get(), live.engine().container(), image, command, scope.memberTimeout());
        Optional<Versions.Series> series = check.get().series(result.printed(), opens);
        if (series.isEmpty()) {
            return trustTag(scope, image, opens, result.failure());
        } else if (!opens.include(series.get())) {
            throw new Refusal("cannot give " + component.name() + " " + image + ", which has version " + series.get()
                    + ": " + opens.explain());
        }
        Hazards.requireAccepted(check.get().hazard(snapshot.state(), component, result.printed()).stream()
                .map(hazard -> hazard.acceptedIfIn(scope.accepted()))
                .toList());
        return new ImageReport(series.get(), null);
    }

    /** Falls back to the version in the image's tag when the Job that checks the version cannot run, for example because of a quota. */
    private static ImageReport trustTag(Scope scope, String image, Versions opens, String why) {
        Optional<Versions.Series> tagged = Versions.Series.ofImage(image).filter(opens::include);
        if (tagged.isEmpty() && !scope.accepts(HazardCode.UNCHECKED)) {
            String message = "the version in " + image + " is unknown (" + why + "), and " + opens.explain();
            Hazard unchecked = HazardCode.UNCHECKED.blocking(
                    message, "give an image whose tag is its version, so that dbops can check that instead");
            throw new Refusal(unchecked.explain());
        }
        return new ImageReport(null, why);
    }
}
