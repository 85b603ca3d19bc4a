package dev.dbops.recovery;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survey;
import dev.dbops.copy.Copy;
import dev.dbops.copy.CopyActivities;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.isolation.CopyJob;
import dev.dbops.isolation.CopyManifests;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.platform.Clusters;
import dev.dbops.spi.OperatorRecovery;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates, secures, keeps and removes the copy of a cluster. */
public record LiveCopyActivities(Clusters clusters) implements CopyActivities {
    /** CloudNativePG's default archive_timeout, and a minute to archive. */
    private static final Duration TIME_TO_ARCHIVE = Duration.ofMinutes(6);

    @Override
    public Planned planCopy(Copy copy) {
        CopySource source = CopySource.of(clusters, copy.source());
        CopyManifests manifests = manifests(source, copy);
        if (copy.scratch()) {
            new RetainedVolumes(clusters.api())
                    .requireRemovable(source.database().read());
        }
        for (HasMetadata object : objects(copy, manifests)) {
            try {
                clusters.api().resource(object).dryRun().create();
            } catch (KubernetesClientException failure) {
                if (Faults.alreadyExists(failure)) {
                    requireOwn(object, copy);
                } else {
                    Faults.rethrowUnless(failure, 400, 403, 422);
                    throw new Refusal(rejection(object, failure));
                }
            }
        }
        return manifests.planned();
    }

    @Override
    public void createCopy(Copy copy) {
        CopySource source = CopySource.of(clusters, copy.source());
        Instant time = copy.recovery() == null ? null : copy.recovery().time();
        if (time != null) {
            source.cluster().recovery().ifPresent(recovery -> awaitArchive(recovery, time));
        }
        CopyMarker marker = new CopyMarker(clusters.api(), copy);
        if (marker.find().isPresent()) {
            marker.requireTemporary();
            if (clusters.exists(copy.ref())) {
                // An earlier attempt created the workload, which comes last. Its operator may have made more objects
                // since.
                CopySource.ofCopy(clusters, copy);
                return;
            }
        }
        for (HasMetadata object : objects(copy, manifests(source, copy))) {
            try {
                clusters.api().resource(object).create();
            } catch (KubernetesClientException failure) {
                if (Faults.alreadyExists(failure)) {
                    requireOwn(object, copy);
                } else {
                    throw Faults.permanent(failure) ? new PermanentFailure(rejection(object, failure)) : failure;
                }
            }
        }
    }

    @Override
    public void awaitCopy(Copy copy, Duration limit) {
        CopyMarker marker = new CopyMarker(clusters.api(), copy);
        marker.requireTemporary();
        CopyStartup.Serving ready = new CopyStartup(clusters, copy).await(limit, serving -> {
            Duration age = marker.requireTemporary();
            Survey survey = Objects.requireNonNull(
                    serving.own().database().survey(serving.snapshot()).survey());
            Map<String, String> unsaved = copy.scratch() ? Map.of() : survey.unsaved();
            unsaved.forEach((member, why) -> {
                throw new PermanentFailure(member + " " + why + ", so it would lose what is restored" + Failures.NEXT
                        + "give the source's template a PVC for its data");
            });
            List<Pending> pending = serving.state().answering(serving.snapshot().component()).stream()
                    .flatMap(member -> serving.own().engine().secure(serving.state(), member, copy, age).stream())
                    .toList();
            return pending.stream().findFirst().or(() -> survey.writeProblem().map(Pending::new));
        });
        if (copy.recovery() == null) {
            // A run that was reset starts over, and must not take its earlier restore Job for the load of the emptied
            // copy.
            new CopyRemoval(clusters, copy).removeJobs(limit);
            ready.own().engine().empty(ready.state(), ready.primary());
        }
    }

    @Override
    public Address keepCopy(Copy copy, Duration limit) {
        CopyStartup.Serving serving = new CopyStartup(clusters, copy).awaitHealthy(limit);
        CopyJob.Target address = new CopyAddress(copy, serving).forClients();
        CopyMarker marker = new CopyMarker(clusters.api(), copy);
        marker.keep();
        return new Address(address.host(), address.port(), marker.name());
    }

    @Override
    public boolean removeCopy(Copy copy, Duration limit) {
        Optional<ConfigMap> marker = new CopyMarker(clusters.api(), copy).find();
        marker.filter(CopyMarker::isTemporary)
                .ifPresent(temporary -> new CopyRemoval(clusters, copy).run(temporary, limit));
        return marker.map(CopyMarker::isTemporary).orElse(true);
    }

    private CopyManifests manifests(CopySource source, Copy copy) {
        if (clusters.exists(copy.ref())
                && !clusters.find(copy.ref()).resources().stream()
                        .allMatch(each -> Pods.hasLabel(each, Copy.LABEL, copy.id()))) {
            throw new Refusal("there is already a cluster " + copy.ref()
                    + ", and dbops never writes over one; choose another name with --to");
        }
        return source.manifests(copy, namespace(clusters, copy));
    }

    /** The first request that needs the opt-in rules. */
    static Namespace namespace(Clusters clusters, Copy copy) {
        try {
            return Namespace.around(clusters.api(), copy);
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            throw new Refusal("the worker may not make a new cluster (" + Faults.describe(failure)
                    + "); set the chart's value " + RbacRules.COPIES.chartValue());
        }
    }

    private List<HasMetadata> objects(Copy copy, CopyManifests manifests) {
        ConfigMap marker = new CopyMarker(clusters.api(), copy)
                .build(
                        manifests.objects(),
                        Objects.requireNonNull(Heartbeat.info().getWorkflowId()));
        return Stream.concat(Stream.of(marker), manifests.all().stream()).toList();
    }

    private void requireOwn(HasMetadata object, Copy copy) {
        HasMetadata found = clusters.api().resource(object).get();
        if (found == null || !Pods.hasLabel(found, Copy.LABEL, copy.id())) {
            throw new Refusal(
                    Namespace.title(object)
                            + " already exists, and is not this operation's; another may be making a cluster of this name. Choose another name with --to");
        }
    }

    /** A validation error may quote a value, so only the field's name is shown. */
    private static String rejection(HasMetadata object, KubernetesClientException failure) {
        List<String> fields = Stream.ofNullable(failure.getStatus())
                .flatMap(status -> Stream.ofNullable(status.getDetails()))
                .flatMap(details -> details.getCauses().stream())
                .flatMap(cause -> Stream.ofNullable(cause.getField()))
                .distinct()
                .toList();
        return "Kubernetes rejects the new " + Namespace.title(object)
                + (failure.getCode() == 422 && !fields.isEmpty()
                        ? " for its " + Names.list(fields)
                        : ". " + Faults.describe(failure));
    }

    /** Goes on when the time is up, since an idle source archives nothing, and recovery then says whether it reached its target. */
    private static void awaitArchive(OperatorRecovery recovery, Instant time) {
        new Wait("the WAL archive", TIME_TO_ARCHIVE.multipliedBy(2), "try again", List.of())
                .until(() -> Finding.unless(recovery.archivedUpTo(time)
                        .filter(pending -> Instant.now().isBefore(time.plus(TIME_TO_ARCHIVE)))));
    }
}
