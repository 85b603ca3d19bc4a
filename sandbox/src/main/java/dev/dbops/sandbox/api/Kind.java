package dev.dbops.sandbox.api;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.Arrays;
import java.util.Optional;

/** The Kubernetes kinds that the simulated API server supports. Requests for any other kind or API group get a 404. */
public enum Kind {
    POD(Pod.class),
    CONFIG_MAP(ConfigMap.class),
    SECRET(Secret.class),
    SERVICE(Service.class),
    EVENT(Event.class),
    PVC(PersistentVolumeClaim.class),
    STATEFUL_SET(StatefulSet.class),
    REVISION(ControllerRevision.class),
    DEPLOYMENT(Deployment.class),
    REPLICA_SET(ReplicaSet.class),
    JOB(Job.class),
    CRON_JOB(CronJob.class),
    LEASE(Lease.class),
    AUTOSCALER(HorizontalPodAutoscaler.class),
    DISRUPTION_BUDGET(PodDisruptionBudget.class),
    NODE(Node.class),
    VOLUME(PersistentVolume.class),
    STORAGE_CLASS(StorageClass.class);

    private final Class<? extends HasMetadata> type;
    private final String plural;

    Kind(Class<? extends HasMetadata> type) {
        this.type = type;
        this.plural = HasMetadata.getPlural(type);
    }

    static Optional<Kind> ofPlural(String plural) {
        return Arrays.stream(values())
                .filter(kind -> kind.plural.equals(plural))
                .findFirst();
    }

    Class<? extends HasMetadata> type() {
        return type;
    }

    public String plural() {
        return plural;
    }
}
