package dev.dbops.e2e.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Member;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Plays CloudNativePG's operator for the cluster pg, with two real instances of PostgreSQL. It misleads as 1.30.0 was seen
 * to: the labels trail the status, and the phase stays healthy while pods are missing or hibernated. The former primary
 * restarts within its pod.
 */
final class StandIn implements AutoCloseable {
    private static final List<String> INSTANCES = List.of("pg-1", "pg-2");
    private static final String HEALTHY = "Cluster in healthy state";
    private static final String ROLE = "cnpg.io/instanceRole";
    private static final PatchContext MERGE = PatchContext.of(PatchType.JSON_MERGE);

    private final Lab lab;
    private final ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();

    StandIn(Lab lab, String manifest) {
        this.lab = lab;
        lab.apply(manifest);
        report("""
                "currentPrimary": "pg-1", "targetPrimary": "pg-1", "instanceNames": ["pg-1", "pg-2"], "image": "lab.local/databases:1"
                """);
        var unused = loop.scheduleWithFixedDelay(this::reconcile, 0, 300, TimeUnit.MILLISECONDS);
    }

    private void reconcile() {
        try {
            GenericKubernetesResource cluster = cluster().require();
            JsonNode status = Lab.API.getKubernetesSerialization().convertValue(cluster.get("status"), JsonNode.class);
            String primary = status.path("currentPrimary").asText();
            String target = status.path("targetPrimary").asText();
            if (Pods.annotation(cluster, "cnpg.io/hibernation").orElse("").equals("on")) {
                hibernate(primary);
            } else if (!primary.equals(target)) {
                switchOver(primary, target);
            } else {
                INSTANCES.stream()
                        .filter(name -> pod(name).get() == null)
                        .forEach(name -> create(name, name.equals(primary) ? "primary" : "replica"));
            }
        } catch (RuntimeException | AssertionError failure) {
            System.out.println("stand-in: " + failure);
        }
    }

    /** The primary goes first, so that the replica gets all of its log. */
    private void hibernate(String primary) {
        (pod(primary).get() != null ? List.of(primary) : INSTANCES)
                .forEach(name -> pod(name).delete());
    }

    private void switchOver(String from, String to) {
        // The shell ends with its container, so the stop is not waited for there.
        member(from).sh("touch $PGDATA/standby.signal; (sleep 0.5; pg_ctl stop -m fast) >/dev/null 2>&1 &");
        member(to)
                .sh("until [ \"$(psql -h /tmp -U postgres -Atc \"select count(*) from pg_stat_wal_receiver"
                        + " where status = 'streaming'\")\" = 0 ]; do sleep 0.1; done; pg_ctl promote");
        report("\"currentPrimary\": \"" + to + "\"");
        Shell.pause(Duration.ofSeconds(2));
        label(from, "replica");
        label(to, "primary");
    }

    private void create(String name, String role) {
        PodTemplateSpec template = Lab.API
                .v1()
                .podTemplates()
                .inNamespace(lab.namespace)
                .withName("instance")
                .require()
                .getTemplate();
        Pod pod = new Pod("v1", "Pod", template.getMetadata(), template.getSpec(), null);
        pod.getMetadata().setName(name);
        pod.getMetadata().getLabels().put(ROLE, role);
        pod.getSpec().getVolumes().get(0).getPersistentVolumeClaim().setClaimName(name);
        Lab.API.pods().inNamespace(lab.namespace).resource(pod).create();
    }

    private void label(String name, String role) {
        pod(name).patch(MERGE, "{\"metadata\": {\"labels\": {\"%s\": \"%s\"}}}".formatted(ROLE, role));
    }

    private void report(String fields) {
        cluster()
                .subresource("status")
                .patch(MERGE, "{\"status\": {\"phase\": \"%s\", %s}}".formatted(HEALTHY, fields));
    }

    Member member(String name) {
        return new Member(lab, pod(name).require(), "postgres");
    }

    private PodResource pod(String name) {
        return Lab.API.pods().inNamespace(lab.namespace).withName(name);
    }

    private Resource<GenericKubernetesResource> cluster() {
        return Lab.API
                .genericKubernetesResources(new ResourceDefinitionContext.Builder()
                        .withGroup("postgresql.cnpg.io")
                        .withVersion("v1")
                        .withKind("Cluster")
                        .withPlural("clusters")
                        .withNamespaced(true)
                        .build())
                .inNamespace(lab.namespace)
                .withName("pg");
    }

    @Override
    public void close() {
        loop.shutdownNow();
    }
}
