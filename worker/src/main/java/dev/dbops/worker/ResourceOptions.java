package dev.dbops.worker;

import com.google.common.base.Strings;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.dbops.activities.queue.LeaseManifestActivities;
import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.settings.LiveSealingActivities;
import dev.dbops.time.Durations;
import dev.dbops.watch.Informers;
import dev.dbops.worker.access.Authorizer;
import dev.dbops.worker.access.Decisions;
import dev.dbops.worker.access.RunSignatures;
import dev.dbops.worker.access.Runs;
import dev.dbops.worker.access.Signer;
import dev.dbops.worker.access.Verifier;
import dev.dbops.worker.gateway.Gateway;
import dev.dbops.worker.gateway.GatewayServer;
import dev.dbops.worker.gateway.Logins;
import dev.dbops.worker.resource.EvictionAdmission;
import dev.dbops.worker.resource.OperationAdmission;
import dev.dbops.worker.resource.OperationController;
import dev.dbops.worker.resource.OperationResources;
import dev.dbops.worker.resource.OperationStarter;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The worker's flags that turn on the Operation resource, its admission webhook and the gateway. The Helm chart sets them. */
public final class ResourceOptions {
    public static final List<RbacRules> RBAC_RULES = List.of(
            new RbacRules("resources", "rbac.create", false),
            new RbacRules("resource-status", "rbac.create", true),
            new RbacRules("identity", "rbac.create", true));

    private static final Logger LOG = LoggerFactory.getLogger(ResourceOptions.class);
    private static final Duration CLEAN_EVERY = Duration.ofMinutes(5);

    @Option(
            names = "--service",
            paramLabel = "NAMESPACE/NAME",
            description =
                    "Runs Operation resources, and serves their webhook and the command line behind this Service. The Helm chart sets it.")
    private @Nullable String service;

    @Option(
            names = "--service-tls",
            paramLabel = "DIR",
            description = "The folder with that Service's tls.crt and tls.key (default: /tls/service).")
    private Path tls = Path.of("/tls/service");

    @Option(
            names = "--require-operations",
            description = "Changes nothing for a run that was started directly in Temporal. Needs --service.")
    private boolean required;

    @Option(
            names = "--keep-operations",
            paramLabel = "TIME",
            description = "How long a finished Operation resource is kept (default: 30d).")
    private String keep = "30d";

    void validate() {
        Durations.parse(keep);
        if (service == null ? required : !service.matches("[-a-z0-9]+/[-a-z0-9]+")) {
            throw new Refusal(
                    "--service takes NAMESPACE/NAME, and --require-operations needs it; the Helm chart sets both");
        }
    }

    /** Makes the worker verify names. Call it before the worker starts. Returns what serves the resources, to be run once it has. */
    Runnable prepare(DbopsWorker worker, Runs runs, String taskQueue, Kubernetes kubernetes, boolean managementCenters)
            throws InterruptedException {
        if (service == null) {
            return () -> {};
        }
        String namespace = service.substring(0, service.indexOf('/'));
        String name = service.substring(namespace.length() + 1);
        KubernetesClient api = kubernetes.api();
        Decisions decisions = new Decisions(awaitSigner(api, namespace, name + "-signing-key"), Authorizer.of(api));
        RunSignatures signatures = new RunSignatures(decisions.signer());
        OperationResources resources = new OperationResources(api);
        worker.verifyWith(new Verifier(signatures, decisions.authorizer(), required, resources::unfinished));
        RBAC_RULES.forEach(worker::plugIn);

        List<String> served = kubernetes.namespaces();
        Logins logins = new Logins(
                api,
                decisions.signer(),
                taskQueue,
                "/api/v1/namespaces/" + namespace + "/services/https:" + name + ":443/proxy");
        OperationStarter starter = new OperationStarter(
                runs,
                taskQueue,
                signatures,
                new LeaseManifestActivities(api),
                new LiveSealingActivities(worker.clusters()));
        return () -> {
            OperationController controller = new OperationController(resources, starter, Durations.parse(keep));
            controller.watch(served);
            GatewayServer server = new GatewayServer(
                    tls,
                    new OperationAdmission(taskQueue, served, decisions, resources::noteDeletion),
                    new EvictionAdmission(
                            Strings.nullToEmpty(System.getenv("DBOPS_EVICTION_TOKEN")),
                            Duration.ofSeconds(15),
                            InstantSource.system(),
                            worker.evictionGuard()::review),
                    logins,
                    new Gateway(runs, taskQueue, served, decisions, managementCenters));
            keepDeletingLogins(logins);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                server.close();
                controller.close();
            }));
        };
    }

    /** The key is in the worker's own namespace, which it does not serve, so this uses a client without that limit. */
    private static Signer awaitSigner(KubernetesClient served, String namespace, String secret)
            throws InterruptedException {
        try (KubernetesClient api =
                Kubernetes.builder(served.getConfiguration()).build()) {
            while (true) {
                try {
                    return Signer.fromSecret(api, namespace, secret);
                } catch (KubernetesClientException failure) {
                    LOG.info(
                            "Waiting for the signing key in the Secret {}/{}: {}",
                            namespace,
                            secret,
                            Faults.describe(failure));
                    Thread.sleep(2000);
                }
            }
        }
    }

    private static void keepDeletingLogins(Logins logins) {
        Informers warnings = new Informers();
        var unused = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                        .setNameFormat("logins")
                        .setDaemon(true)
                        .build())
                .scheduleWithFixedDelay(
                        () -> warnings.attempt("delete expired Logins", logins::deleteExpired),
                        0,
                        CLEAN_EVERY.toSeconds(),
                        TimeUnit.SECONDS);
    }
}
