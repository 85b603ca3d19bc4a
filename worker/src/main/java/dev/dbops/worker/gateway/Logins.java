package dev.dbops.worker.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.Permission;
import dev.dbops.identity.User;
import dev.dbops.kubernetes.Pods;
import dev.dbops.resource.Protocol;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.access.Signer;
import dev.dbops.worker.resource.AdmissionRequest;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Tells the gateway who is calling. The service proxy passes on no name, so the command line first stores a Login, which the webhook stamps. */
public final class Logins {
    /** How long a Login lasts. The command line then makes a new one, so a revoked credential stops working. */
    private static final Duration LIFETIME = Duration.ofMinutes(10);

    private static final ResourceDefinitionContext KIND = new ResourceDefinitionContext.Builder()
            .withGroup(Permission.GROUP)
            .withVersion(Protocol.VERSION)
            .withKind("Login")
            .withPlural("logins")
            .withNamespaced(false)
            .build();

    private final KubernetesClient api;
    private final Signer signer;
    private final String taskQueue;
    private final String gateway;
    private final Cache<String, Attestation> known = CacheBuilder.newBuilder()
            .expireAfterWrite(LIFETIME)
            .maximumSize(1000)
            .build();

    /** {@code gateway} is the API server's path for the proxy to this installation's Service. */
    public Logins(KubernetesClient api, Signer signer, String taskQueue, String gateway) {
        this.api = api;
        this.signer = signer;
        this.taskQueue = taskQueue;
        this.gateway = gateway;
    }

    /** The admission webhook's rule for a new Login: whatever its spec said, it now names the authenticated user. */
    public ObjectNode stamp(AdmissionRequest request) {
        ObjectNode login = request.object().deepCopy();
        Attestation user =
                signer.sign(request.user(), subject(login.at("/metadata/name").asText()));
        login.putObject("spec")
                .put("gateway", gateway)
                .set("attestation", Payloads.json().valueToTree(user));
        return login;
    }

    /** Returns the user who holds this token, or empty if its Login does not exist or has expired. */
    Optional<User> userOf(String token) {
        String name = Protocol.loginName(token);
        Optional<Attestation> login =
                Optional.ofNullable(known.getIfPresent(name)).or(() -> read(name));
        login.ifPresent(found -> known.put(name, found));
        return login.filter(found -> !expired(found.at())).map(Attestation::user);
    }

    /** Deletes expired Logins, including any for a task queue that no installation serves. */
    public void deleteExpired() {
        for (GenericKubernetesResource login :
                api.genericKubernetesResources(KIND).list().getItems()) {
            if (expired(Instant.parse(login.getMetadata().getCreationTimestamp()))) {
                api.genericKubernetesResources(KIND).resource(login).delete();
            }
        }
    }

    /** The label matters: the API server sends only Logins that have it to the webhook, and so only those hold a name that it vouched for. */
    private Optional<Attestation> read(String name) {
        return Optional.ofNullable(
                        api.genericKubernetesResources(KIND).withName(name).get())
                .filter(login -> Pods.hasLabel(login, Protocol.TASK_QUEUE_LABEL, taskQueue))
                .map(login -> Payloads.json().convertValue(login.get("spec", "attestation"), Attestation.class))
                .filter(claim -> claim.subject().equals(subject(name)) && signer.signed(claim, ""));
    }

    private static String subject(String name) {
        return "login " + name;
    }

    private static boolean expired(Instant since) {
        return since.plus(LIFETIME).isBefore(Instant.now());
    }
}
