package dev.dbops.platform.operators;

import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;

/** Crunchy's PGO 5: a StatefulSet for each member, another for pgBackRest's repository, and a Deployment of PgBouncer. */
record Crunchy() implements Operator {
    private static final String PREFIX = "postgres-operator.crunchydata.com/";
    private static final String SHUTDOWN = "spec.shutdown";
    private static final Fields INSTANCES = new Fields(
            SHUTDOWN,
            "spec.instances[].replicas",
            "spec.instances[].resources",
            "spec.image",
            "spec.config.parameters or spec.patroni.dynamicConfiguration",
            "spec.instances[].dataVolumeClaimSpec");
    private static final Fields REPO_HOST = new Fields(
            SHUTDOWN,
            "spec.backups.pgbackrest.repos",
            "spec.backups.pgbackrest.repoHost.resources",
            "spec.backups.pgbackrest.image",
            "spec.backups.pgbackrest.global",
            "spec.backups.pgbackrest.repos[].volume.volumeClaimSpec");
    private static final Fields PGBOUNCER = new Fields(
            "spec.proxy.pgBouncer.replicas",
            "spec.proxy.pgBouncer.replicas",
            "spec.proxy.pgBouncer.resources",
            "spec.proxy.pgBouncer.image",
            "spec.proxy.pgBouncer.config",
            null);

    @Override
    public String name() {
        return "Crunchy";
    }

    @Override
    public Optional<Part> partOf(HasMetadata workload, List<HasMetadata> namespace) {
        return Pods.label(workload, PREFIX + "cluster").flatMap(cluster -> {
            Resource owner = new Resource(this, "PostgresCluster", cluster);
            if (Pods.label(workload, PREFIX + "instance").isPresent()) {
                return Optional.of(new Part(workload, owner, Part.Type.MEMBER, INSTANCES));
            } else if (Pods.label(workload, PREFIX + "pgbackrest-dedicated").isPresent()) {
                return Optional.of(new Part(workload, owner, Part.Type.HELPER, REPO_HOST));
            }
            return Pods.label(workload, PREFIX + "role")
                    .filter("pgbouncer"::equals)
                    .map(role -> new Part(workload, owner, Part.Type.HELPER, PGBOUNCER));
        });
    }

    /** Adds KUBERNETES_ROLE_LABEL to the container as dbops sees it, because PGO sets that in Patroni's config file and not in the pod template. */
    @Override
    public Container asStarted(Part part, Container container) {
        return part.holdsData()
                ? new ContainerBuilder(container)
                        .addToEnv(new EnvVar("KUBERNETES_ROLE_LABEL", PREFIX + "role", null))
                        .build()
                : container;
    }
}
