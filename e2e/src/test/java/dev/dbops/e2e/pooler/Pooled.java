package dev.dbops.e2e.pooler;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Pgbench;
import dev.dbops.kubernetes.Pods;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A namespace with pg, two PgBouncers and a client. */
record Pooled(Lab lab, Pgbench clients) implements AutoCloseable {
    static final String SERVICE = "pgbouncer";

    static Pooled in(Lab lab, UnaryOperator<String> change) {
        lab.with("pg", Lab.manifest("patroni") + "---\n" + change.apply(Lab.manifest("pgbouncer")));
        lab.kubectl("rollout", "status", "deployment/pgbouncer");
        return new Pooled(lab, new Pgbench(lab, SERVICE));
    }

    List<String> pods() {
        return Lab.API.pods().inNamespace(lab.namespace).withLabel("app", "pgbouncer").list().getItems().stream()
                .filter(Pods::ready)
                .map(Pods::name)
                .toList();
    }

    String console(String pod, String command) {
        return lab.exec(pod, "psql -XAtq -h /tmp -p 6432 -U pgbouncer -c '" + command + "'");
    }

    boolean paused(String pod) {
        return console(pod, "SHOW STATE").contains("paused|yes");
    }

    JsonNode succeed(String... args) {
        return status(0, args);
    }

    JsonNode status(int exit, String... args) {
        JsonNode status = lab.dbops(
                        Stream.concat(Stream.of(args), Stream.of("-o", "json")).toArray(String[]::new))
                .expect(exit)
                .json();
        System.out.println(String.join(" ", args) + ": " + status.path("steps").findValuesAsText("message")
                + status.path("warnings"));
        return status;
    }

    @Override
    public void close() {
        lab.close();
    }
}
