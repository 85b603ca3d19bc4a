package dev.dbops.e2e.cloudnativepg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.DesiredState;
import dev.dbops.e2e.conformance.PostgresWitness;
import dev.dbops.e2e.conformance.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The cluster pg of e2e/clusters/cloudnativepg.yaml, under the real operator, which is no part of this project. */
public record RealOperator(int instances) implements Subject.Deployer {
    public static final String CLUSTER = "clusters.postgresql.cnpg.io/pg";
    static final String PSQL = "psql -h /controller/run -XqAtc ";
    static final String FIRST_IMAGE = "lab.local/postgresql:17.1";
    static final String SECOND_IMAGE = "lab.local/postgresql:17.2";

    public static Subject subject(int instances) {
        assumeTrue(
                Lab.API
                        .apps()
                        .deployments()
                        .inAnyNamespace()
                        .withLabel("app.kubernetes.io/name", "cloudnative-pg")
                        .list()
                        .getItems()
                        .stream()
                        .anyMatch(operator -> operator.getStatus().getReadyReplicas() != null),
                "skipped: CloudNativePG's operator does not run in the lab");
        String lab = Shell.ROOT.resolve("e2e/lab").toString();
        Shell.run(lab, "need", "trixie").expect(0);
        List.of(FIRST_IMAGE, SECOND_IMAGE)
                .forEach(name ->
                        Shell.run(lab, "tag", "lab.local/trixie:1", name).expect(0));
        return new Subject(
                new RealOperator(instances),
                new Subject.Names("pg", "pg", "postgres"),
                Subject.Client.of("pg", "--host", "pg-rw"),
                new PostgresWitness("psql -h /controller/run"),
                new Subject.Settings(
                        new Subject.Setting("work_mem", "9MB"), new Subject.Setting("max_connections", "120")),
                SECOND_IMAGE,
                Map.of(Subject.Operation.ROLLOUT, "replaces its own pods"));
    }

    /** The manifest's Cluster alone, with these lines of its spec in place of its count. */
    public static String withoutPooler(String spec) {
        return Lab.manifest("cloudnativepg")
                .replaceFirst("(?s)---\\s+apiVersion: \\S+\\s+kind: Pooler.*", "")
                .replace("  instances: 3\n", spec);
    }

    public static void awaitReady(Lab lab) {
        Shell.eventually(() -> assertThat(lab.kubectl("get", CLUSTER, "-o", "jsonpath={.status.phase}"))
                .isEqualTo("Cluster in healthy state"));
        lab.awaitHealthy("pg");
    }

    @Override
    public void deploy(Lab lab, Optional<String> storageClass) {
        lab.apply(Lab.manifest("cloudnativepg")
                .replace("instances: 3", "instances: " + instances)
                .replace("storageClass: \"\"", "storageClass: \"" + storageClass.orElse("") + "\""));
    }

    @Override
    public List<String> flagsFor(String verb) {
        return verb.matches("resize|upgrade|expand|scale") ? List.of("--component", "postgresql") : List.of();
    }

    @Override
    public Optional<DesiredState> desiredState(Lab lab) {
        return Optional.of(new Spec(lab));
    }

    private record Spec(Lab lab) implements DesiredState {
        @Override
        public int replicas() {
            return Integer.parseInt(field(".instances"));
        }

        @Override
        public Object spec() {
            return field("");
        }

        @Override
        public Object updateStrategy() {
            return field(".primaryUpdateStrategy");
        }

        @Override
        public String claimOf(String member) {
            return member;
        }

        @Override
        public boolean operated() {
            return true;
        }

        private String field(String path) {
            return lab.kubectl("get", CLUSTER, "-o", "jsonpath={.spec" + path + "}");
        }
    }
}
