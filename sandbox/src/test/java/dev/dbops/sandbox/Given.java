package dev.dbops.sandbox;

import static java.util.stream.Collectors.joining;

import dev.dbops.sandbox.api.Call;
import dev.dbops.sandbox.api.Json;
import dev.dbops.sandbox.api.Rejection;
import dev.dbops.sandbox.api.Reply;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategy;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Small changes to the simulation's manifests, and small facts about its objects. */
final class Given {
    static final String STOPPED_REPLICAS = "dbops.dev/stopped-replicas";

    static final String BACKUP = "dbops.dev/backup";

    private Given() {}

    static StatefulSet stopped(StatefulSet set, int recorded) {
        set.getMetadata().getAnnotations().put(STOPPED_REPLICAS, String.valueOf(recorded));
        return set;
    }

    /** The cluster db, whose members can be asked for their data. */
    static void withData(SimulatedNamespace namespace, int members) {
        StatefulSet set = Manifests.database("db", "db", members);
        set.getMetadata().getAnnotations().put(SimulatedEngine.ANNOTATION, "true");
        namespace.create(Manifests.configuration("db"), set);
    }

    static void switchoverCommand(SimulatedNamespace namespace, String command) {
        editProfile(namespace, profile -> profile.replaceFirst("command: \\[.*?]", "command: " + command));
    }

    static void editProfile(SimulatedNamespace namespace, UnaryOperator<String> change) {
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata()
                        .getAnnotations()
                        .compute("dbops.dev/profile", (key, profile) -> change.apply(profile)));
    }

    /** What a deploy does: the template of db changes, and with OnDelete nothing else. */
    static void deployed(SimulatedNamespace namespace, String image) {
        namespace.edit(StatefulSet.class, "db", set -> {
            set.getSpec().setUpdateStrategy(new StatefulSetUpdateStrategy(null, "OnDelete"));
            set.getSpec().getTemplate().getSpec().getContainers().get(0).setImage(image);
        });
    }

    /** The CronJob dump, which runs these words, as the backup of db. */
    static void backup(SimulatedNamespace namespace, String command) {
        namespace.create(Json.parse("""
                ---
                {apiVersion: batch/v1, kind: CronJob, metadata: {name: dump}, spec: {schedule: "@daily", jobTemplate: {spec: {
                  ttlSecondsAfterFinished: 0,
                  template: {metadata: {labels: {app: dump}}, spec: {containers: [{name: dump, image: "example/dump:1", command: %s}]}}}}}}
                """.formatted(command), CronJob.class));
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put(BACKUP, "cronjob/dump"));
    }

    static void scaledByHand(SimulatedNamespace namespace, int replicas) {
        namespace.edit(StatefulSet.class, "db", set -> set.getSpec().setReplicas(replicas));
        namespace.settle();
    }

    /** A queue that runs of another Temporal service hold and wait in. */
    static void foreignQueue(SimulatedNamespace namespace, int runs) {
        String entries = IntStream.range(0, runs)
                .mapToObj(index -> """
                        {"id": "foreign-%d", "runId": "%d", "service": "other", "address": "laptop:7233", "arrived": "2020-01-01T00:00:00Z"}""".formatted(index, index))
                .collect(joining(","));
        namespace.create(new LeaseBuilder()
                .withNewMetadata()
                .withName("dbops-queue-db")
                .addToAnnotations("dbops.dev/queue", "{\"entries\": [" + entries + "]}")
                .endMetadata()
                .build());
    }

    /** Each write has all its effects at once. Then only what is held can run into a deadline, however short. */
    static void instantControllers(SimulatedNamespace namespace) {
        namespace.intercept((call, api) -> {
            Reply reply = api.get();
            if (call.writes()) {
                namespace.settle();
            }
            return reply;
        });
    }

    /** Acts once, just after the first such request has been carried out. */
    static void after(SimulatedNamespace namespace, Predicate<Call> wanted, Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        namespace.intercept((call, api) -> {
            Reply reply = api.get();
            if (wanted.test(call) && !done.getAndSet(true)) {
                action.run();
            }
            return reply;
        });
    }

    static void forbidden(SimulatedNamespace namespace, Predicate<Call> wanted) {
        namespace.intercept((call, api) -> {
            if (wanted.test(call)) {
                throw Rejection.forbidden(call);
            }
            return api.get();
        });
    }

    static String image(Pod pod) {
        return pod.getSpec().getContainers().get(0).getImage();
    }

    static String cpu(Pod pod) {
        return pod.getSpec()
                .getContainers()
                .get(0)
                .getResources()
                .getRequests()
                .get("cpu")
                .toString();
    }
}
