package dev.dbops.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;

/** The example Jobs of examples/backups, set up for the lab's clusters, and the checks that the tests of restores share. */
public final class Backups {
    private Backups() {}

    /** A Secret with the lab's password, for a cluster whose manifest has none. */
    public static String password(String name) {
        return "apiVersion: v1\nkind: Secret\nmetadata: {name: " + name
                + "}\nstringData: {password: lab-only-password}\n---\n";
    }

    public static void addPgDump(Lab lab, String workload) {
        lab.apply(password("pg") + example("pg-dump").replace("postgres:17", "lab.local/databases:1"));
        lab.kubectl("annotate", workload, "dbops.dev/backup=cronjob/pg-dump", "dbops.dev/restore=cronjob/pg-restore");
    }

    public static void addMysqlDump(Lab lab, String image) {
        lab.apply(password("mysql")
                + example("mysqldump")
                        .replace("mysql:8.4", image)
                        .replace("{name: HOST, value: mysql}", "{name: HOST, value: mysql-0.mysql-members}"));
        lab.kubectl(
                "annotate",
                "statefulset/mysql",
                "dbops.dev/backup=cronjob/mysql-dump",
                "dbops.dev/restore=cronjob/mysql-restore");
    }

    /** Takes a backup, and returns its name. */
    static String take(Lab lab, String cluster) {
        return lab.dbops("backup", cluster, "-o", "json")
                .expect(0)
                .json()
                .at("/steps/0/message")
                .asText()
                .split("[ ,]", -1)[1];
    }

    /** Replaces the script of a CronJob's only container. */
    static void setScript(Lab lab, String cronJob, String script) {
        Lab.API
                .batch()
                .v1()
                .cronjobs()
                .inNamespace(lab.namespace)
                .withName(cronJob)
                .edit(found -> {
                    found.getSpec()
                            .getJobTemplate()
                            .getSpec()
                            .getTemplate()
                            .getSpec()
                            .getContainers()
                            .get(0)
                            .setCommand(List.of("sh", "-ec", script));
                    return found;
                });
    }

    static String psql(Lab lab, String pod, String database, String sql) {
        return lab.kubectl(
                "exec",
                pod,
                "--",
                "env",
                "PGHOST=/tmp",
                "psql",
                "-U",
                "postgres",
                "-d",
                database,
                "-v",
                "ON_ERROR_STOP=1",
                "-XqAtc",
                sql);
    }

    /** Returns everything in the namespace that is part of a copy, or was made for one. */
    public static List<String> copies(Lab lab) {
        String kinds =
                "statefulsets,deployments,replicasets,jobs,pods,services,endpoints,configmaps,secrets,persistentvolumeclaims,networkpolicies";
        return lab.kubectl("get", kinds, "-o", "name")
                .lines()
                .filter(name -> name.matches(".*[-/](drill|new)(-.*)?"))
                .toList();
    }

    /** Runs the work under the ledger, which must see no outage and lose nothing. */
    static void undisturbed(Lab lab, String cluster, Runnable work) {
        lab.ledger.addFlags("--gap", "10"); // a busy lab stalls a client for longer than the default
        JsonNode cost = lab.ledger.whileWriting(cluster, 1, work);
        System.out.println("ledger " + cost);
        assertThat(cost.path("acknowledged").asInt()).isPositive();
        assertThat(cost.path("lost").asInt(-1)).isZero();
        assertThat(cost.path("reconnecting_s").asDouble(-1)).isZero();
    }

    private static String example(String name) {
        try {
            return Files.readString(Shell.ROOT.resolve("examples/backups/" + name + ".yaml"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
