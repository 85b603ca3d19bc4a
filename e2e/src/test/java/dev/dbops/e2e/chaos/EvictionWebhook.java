package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.worker.gateway.GatewayServer;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Has the API server ask a worker process on this machine about evictions, so that the run can still kill and freeze that worker. The configuration
 * is the chart's, with another address. The worker's port is fixed, so a machine has room for one of these.
 */
final class EvictionWebhook implements AutoCloseable {
    /** This machine, as the lab's node reaches it. */
    private static final String HOST = "10.213.0.1";

    private final String name = "chaos-" + UUID.randomUUID().toString().substring(0, 8);
    private final String token = UUID.randomUUID().toString();
    private final Path tls = Shell.ROOT.resolve("e2e/target/tls-" + name);
    private final String namespaces;
    private final ValidatingWebhookConfiguration configuration;

    EvictionWebhook(List<String> served) throws IOException {
        namespaces = String.join(",", served);
        Path certificate = Files.createDirectories(tls).resolve("tls.crt");
        Shell.run(
                        "sh",
                        "-c",
                        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=dbops -addext subjectAltName=IP:$0 -keyout $1/tls.key -out $1/tls.crt",
                        HOST,
                        tls.toString())
                .expect(0);
        configuration = fromChart();
        configuration
                .getWebhooks()
                .get(0)
                .setClientConfig(new WebhookClientConfigBuilder()
                        .withUrl("https://" + HOST + ":" + GatewayServer.PORT + "/evict/" + token)
                        .withCaBundle(Base64.getEncoder().encodeToString(Files.readAllBytes(certificate)))
                        .build());
        Shell.run("kubectl", "create", "namespace", name).expect(0);
        Shell.run("kubectl", "-n", name, "create", "secret", "generic", "dbops-signing-key")
                .expect(0);
        Lab.API.resource(configuration).create();
    }

    /** Without --namespaces, the worker would also run the Operation resources of other installations in the lab. */
    String[] workerFlags() {
        return new String[] {"--service", name + "/dbops", "--service-tls", tls.toString(), "--namespaces", namespaces};
    }

    Map<String, String> workerEnvironment() {
        return Map.of("DBOPS_EVICTION_TOKEN", token);
    }

    private ValidatingWebhookConfiguration fromChart() {
        String yaml = Shell.run(
                        "helm",
                        "template",
                        "dbops",
                        Shell.ROOT.resolve("deploy/chart").toString(),
                        "--namespace=" + name,
                        "--show-only=templates/webhook.yaml",
                        "--set=image.repository=unused,taskQueue=" + name + ",namespaces={" + namespaces + "}")
                .expect(0)
                .out();
        return Lab.API.getKubernetesSerialization().<List<?>>unmarshal(yaml).stream()
                .filter(ValidatingWebhookConfiguration.class::isInstance)
                .map(ValidatingWebhookConfiguration.class::cast)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        Lab.API.resource(configuration).delete();
        Shell.run("kubectl", "delete", "namespace", name, "--wait=false");
    }
}
