package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;

/** What dbops has asked of the API server in one namespace, since this was made. */
public final class AuditLog {
    private static final Path AUDIT =
            Path.of(System.getenv().getOrDefault("LAB_STATE", "/var/tmp/kubelab"), "log/audit.jsonl");

    private final String namespace;
    private final long auditStart = AUDIT.toFile().length() + 1;

    AuditLog(String namespace) {
        assertThat(AUDIT)
                .as("without the audit log, every check for writes would pass")
                .exists();
        this.namespace = namespace;
    }

    /** Leaves out what has happened so far. */
    public AuditLog fromNow() {
        return new AuditLog(namespace);
    }

    /** The writes that dbops has made in this namespace, from the API server's audit log, as "create pods/eviction pg-1". */
    public List<String> writes() {
        return requests().stream()
                .filter(event -> event.path("verb").asText().matches("create|update|patch|delete")
                        && event.at("/responseStatus/code").asInt() < 300
                        && !isDryRun(event))
                .map(event -> event.path("verb").asText() + " "
                        + event.at("/objectRef/resource").asText()
                        + (event.at("/objectRef/subresource").isMissingNode()
                                ? ""
                                : "/" + event.at("/objectRef/subresource").asText())
                        + " " + event.at("/objectRef/name").asText())
                .filter(write -> !write.matches("\\w+ (leases|events|pods/exec) .*"))
                .toList();
    }

    private static boolean isDryRun(JsonNode event) {
        return event.path("requestURI").asText().contains("dryRun=All")
                || !event.at("/requestObject/deleteOptions/dryRun").isEmpty();
    }

    /** Every request that dbops has made in this namespace, as the audit log has it. */
    public List<JsonNode> requests() {
        String script = "tail -c +$1 \"$0\" | grep -F '\"userAgent\":\"dbops\"' | grep -F $2";
        return Shell.run("sh", "-c", script, AUDIT.toString(), String.valueOf(auditStart), namespace)
                .out()
                .lines()
                .filter(line -> line.startsWith("{") && line.endsWith("}"))
                .map(line -> new Shell.Result(0, line, "").json())
                .toList();
    }

    /** How many requests dbops has made, in any namespace or none. A watch or an exec counts once. */
    public long countRequests() {
        String script = "tail -c +$1 \"$0\" | grep -F '\"userAgent\":\"dbops\"' | grep -cF ResponseComplete";
        return Long.parseLong(Shell.run("sh", "-c", script, AUDIT.toString(), String.valueOf(auditStart))
                .out()
                .strip());
    }
}
