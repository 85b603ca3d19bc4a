package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A namespace with a PostgreSQL named pg, two PgBouncers in front of it, and a client. It asks the servers themselves, never dbops. */
public final class Migrating implements AutoCloseable {
    public static final String OLD_IMAGE = "lab.local/postgres:1";
    public static final String NEW_IMAGE = "lab.local/trixie:1";
    static final String APP =
            "export PGUSER=app PGPASSWORD=app-only-password PGDATABASE=shop PGHOST=pgbouncer; cd /tmp; ";

    public final Lab lab;

    private Migrating(Lab lab, String source) {
        this.lab = lab;
        Lab.needImage("trixie");
        Lab.needImage("postgres");
        lab.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: client}
                spec: {terminationGracePeriodSeconds: 0, containers: [{name: client, image: "lab.local/trixie:1"}]}
                """);
        String login = "\"postgres\" \"lab-only-password\"";
        lab.with(
                "pg",
                source + "---\n"
                        + Lab.manifest("pgbouncer").replace(login, login + "\n    \"app\" \"app-only-password\""));
        lab.kubectl("wait", "--for=condition=Ready", "pod/client");
    }

    public static Migrating standalone(Lab lab) {
        return new Migrating(lab, standalone("pg", OLD_IMAGE));
    }

    public static Migrating patroni(Lab lab, int members) {
        return new Migrating(lab, patroni("pg", "lab.local/databases:1", members));
    }

    public static Migrating of(Lab lab, String source) {
        return new Migrating(lab, source);
    }

    /** The superuser needs no password, and everyone else does. */
    public static String standalone(String name, String image) {
        return Lab.manifest("postgres")
                .replaceAll("\\bpg\\b", name)
                .replace(OLD_IMAGE, image)
                .replace("-k /tmp", "-k /tmp -c wal_level=logical")
                .replace("initdb -U", "initdb -E UTF8 -U")
                .replace(
                        "echo 'host all all all trust'",
                        "printf 'host all postgres all trust\\nhost all all all md5\\n'");
    }

    public static String patroni(String name, String image, int members) {
        return Lab.manifest("patroni")
                .replaceAll("\\bpg\\b", name)
                .replace("lab.local/databases:1", image)
                .replace("replicas: 3", "replicas: " + members)
                .replace("use_pg_rewind: true", "use_pg_rewind: true, parameters: {wal_level: logical}");
    }

    Migrating withEmpty() {
        lab.with("new", standalone("new", NEW_IMAGE));
        return this;
    }

    Migrating withTraps() {
        try {
            sql("pg", "postgres", Files.readString(Shell.ROOT.resolve("e2e/clusters/migration-traps.sql")));
            return this;
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public Pod primary(String cluster) {
        List<Pod> found = Lab.API.pods().inNamespace(lab.namespace).list().getItems().stream()
                .filter(pod -> Stream.of("app.kubernetes.io/instance", "dbops.dev/cluster")
                        .anyMatch(label -> Pods.hasLabel(pod, label, cluster)))
                .filter(pod -> Pods.ready(pod)
                        && !Pods.hasLabel(pod, "role", "replica")
                        && !Pods.name(pod).contains("pooler"))
                .toList();
        assertThat(found).as("the primary of %s", cluster).hasSize(1);
        return found.get(0);
    }

    /** Runs a shell script in the primary's pod, where psql and its kin find the server. */
    public Shell.Result sh(String cluster, String script, String input) {
        return Shell.run(
                Map.of(),
                input,
                List.of(
                        "kubectl",
                        "-n",
                        lab.namespace,
                        "exec",
                        "-i",
                        Pods.name(primary(cluster)),
                        "--",
                        "sh",
                        "-c",
                        "export PGUSER=postgres PGHOST=${PGHOST:-/tmp}; " + script));
    }

    Shell.Result attempt(String cluster, String database, String sql) {
        return sh(cluster, "psql -XAtq -v ON_ERROR_STOP=1 -d " + Scripts.quote(database), sql);
    }

    public String sql(String cluster, String database, String sql) {
        return attempt(cluster, database, sql).expect(0).out().strip();
    }

    /** Through PgBouncer. */
    String asApp(String sql) {
        return lab.exec("client", APP + "psql -XAtq -v ON_ERROR_STOP=1 -c " + Scripts.quote(sql));
    }

    /** Returns the major version of the server that PgBouncer leads to. */
    String servedBy() {
        return asApp("select current_setting('server_version_num')::int / 10000");
    }

    /** Returns every role, database and object, and whatever else a migration might leave behind. */
    String everything(String cluster) {
        return sh(
                        cluster,
                        "pg_dumpall --schema-only | grep -v 'restrict '; ls /tmp /dev/shm | grep dbops; psql -XAtc 'select slot_name from pg_replication_slots where database is not null'",
                        "")
                .expect(0)
                .out();
    }

    String selectorOfService() {
        return lab.kubectl("get", "service", "pg-primary", "-o", "jsonpath={.spec.selector}");
    }

    boolean paired() {
        return !lab.kubectl("get", "secrets", "-l", "dbops.dev/migration", "-o", "name")
                .isEmpty();
    }

    public JsonNode run(int exit, String... args) {
        return print(json(exit, List.of(args)));
    }

    String detach(String... args) {
        return json(0, Stream.concat(Stream.of(args), Stream.of("--detach")).toList())
                .path("id")
                .asText();
    }

    private JsonNode json(int exit, List<String> words) {
        return lab.inProcess(Stream.concat(words.stream(), Stream.of("-n", lab.namespace, "-o", "json"))
                        .toList())
                .expect(exit)
                .json();
    }

    public JsonNode undo(JsonNode done) {
        return print(lab.inProcess(List.of("undo", done.path("id").asText(), "-o", "json"))
                .expect(0)
                .json());
    }

    OperationStatus awaitEnd(String id) {
        Shell.eventually(() -> assertThat(lab.status(id).phase().ended())
                .as("%s has ended: %s", id, lab.status(id).message())
                .isTrue());
        return lab.status(id);
    }

    private static JsonNode print(JsonNode status) {
        System.out.println(status.path("id").asText() + " "
                + status.path("message").asText() + " " + status.path("steps").findValuesAsText("message"));
        return status;
    }

    @Override
    public void close() {
        lab.close();
    }
}
