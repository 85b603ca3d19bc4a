package dev.dbops.starter.kubernetes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.failure.NetworkErrors;
import dev.dbops.operation.OperationStatus;
import dev.dbops.resource.Protocol;
import dev.dbops.resource.Protocol.CallError;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.Serialization;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.interceptors.WorkflowClientInterceptor;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;

/** An installed dbops, and the Login with which this command calls its gateway. */
public final class Installation implements AutoCloseable {
    private static final String API = "/apis/" + Protocol.API_VERSION;
    private static final int TOKEN_BYTES = 32;

    private final ApiServer api;
    private final String taskQueue;
    private volatile Login login;

    private record Login(String token, String user, String gateway) {}

    /** There is no such installation, or Kubernetes could not be asked whether there is. */
    public static final class NotFound extends RuntimeException {
        NotFound(String why) {
            super(why);
        }
    }

    private Installation(ApiServer api, String taskQueue) {
        this.api = api;
        this.taskQueue = taskQueue;
        this.login = logIn();
    }

    /** Logs in to the installation for a task queue. Throws {@link NotFound} if there is none, and {@link Unreachable} if its worker is down. */
    public static Installation find(Supplier<Config> kubeconfig, String taskQueue) {
        ApiServer api;
        try {
            Config config = kubeconfig.get();
            if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
                throw new NotFound("there is no kubeconfig with a current context");
            }
            api = new ApiServer(config);
        } catch (KubernetesClientException | CompletionException unreadable) {
            throw new NotFound("the kubeconfig cannot be used (" + NetworkErrors.explain(unreadable) + ")");
        }
        try {
            return new Installation(api, taskQueue);
        } catch (RuntimeException failure) {
            api.close();
            throw failure;
        }
    }

    /** Returns a Temporal client whose calls go through Kubernetes, as the authenticated user. */
    public Temporal temporal() {
        WorkflowServiceStubs service = service(this::call);
        return new Temporal(
                client(service, new OperationCreator(api, taskQueue, service)), taskQueue, login.user(), api.address());
    }

    /**
     * Initialises the libraries in the background, while the arguments are parsed and the Login is made. It reads no kubeconfig, because
     * that may run a login program, which --help has no use for.
     */
    public static void warmUp() {
        Thread warming = new Thread(
                () -> {
                    try {
                        Serialization.unmarshal(
                                "clusters: [{cluster: {}}]", io.fabric8.kubernetes.api.model.Config.class);
                        SSLContext tls = SSLContext.getInstance("TLS");
                        tls.init(null, new TrustManager[0], null);
                        SSLEngine handshake = tls.createSSLEngine();
                        handshake.setUseClientMode(true);
                        handshake.wrap(
                                ByteBuffer.allocate(0),
                                ByteBuffer.allocate(handshake.getSession().getPacketBufferSize()));
                        client(service((method, request) -> request));
                        Payloads.json().readerFor(OperationStatus.class);
                    } catch (GeneralSecurityException | SSLException unusual) {
                        // The real connection reports it.
                    }
                },
                "warm up");
        warming.setDaemon(true);
        warming.start();
    }

    private static WorkflowServiceStubs service(GatewayChannel.Transport transport) {
        return WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                .setChannel(new GatewayChannel(transport))
                .setRpcRetryOptions(RpcRetryOptions.newBuilder()
                        .setExpiration(Duration.ofSeconds(2))
                        .validateBuildWithDefaults())
                .build());
    }

    private static WorkflowClient client(WorkflowServiceStubs service, WorkflowClientInterceptor... interceptors) {
        return WorkflowClient.newInstance(
                service,
                WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .setInterceptors(interceptors)
                        .build());
    }

    @Override
    public void close() {
        api.close();
    }

    private byte[] call(String method, byte[] request) {
        try {
            try {
                return post(method, request);
            } catch (StatusRuntimeException failure) {
                if (failure.getStatus().getCode() != Status.Code.UNAUTHENTICATED) {
                    throw failure;
                }
                login = logIn();
                return post(method, request);
            }
        } catch (Unreachable | NotFound failure) {
            throw Status.UNAVAILABLE
                    .withCause(new Unreachable(String.valueOf(failure.getMessage())))
                    .asRuntimeException();
        }
    }

    private byte[] post(String method, byte[] request) {
        Login current = login;
        ApiServer.Response response = api.post(current.gateway() + Protocol.CALLS + method, current.token(), request);
        if (!response.ok()) {
            throw down(response);
        } else if (!response.fromGatewayAndFailed()) {
            return response.body().toByteArray();
        }
        CallError error = Payloads.json().convertValue(response.json(), CallError.class);
        throw error.code() == Status.Code.UNAVAILABLE
                ? new Unreachable("the dbops worker answered: " + error.message())
                : error.exception();
    }

    private Login logIn() {
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        String token = HexFormat.of().formatHex(random);
        ObjectNode object = Payloads.json()
                .createObjectNode()
                .put("apiVersion", Protocol.API_VERSION)
                .put("kind", "Login");
        object.putObject("metadata")
                .put("name", Protocol.loginName(token))
                .putObject("labels")
                .put(Protocol.TASK_QUEUE_LABEL, taskQueue);
        ApiServer.Response response;
        try {
            response = api.create(API + "/logins", object);
        } catch (Unreachable failure) {
            throw new NotFound(String.valueOf(failure.getMessage()));
        }
        String where = " at " + api.address();
        return switch (response.code()) {
            case 201 ->
                new Login(
                        token,
                        response.json().at("/spec/attestation/user/name").asText(),
                        response.json().at("/spec/gateway").asText());
            case 401 -> throw new NotFound("Kubernetes" + where + " rejects your credentials");
            case 403 ->
                throw new NotFound("dbops is not installed" + where + ", or you may not create logins.dbops.dev");
            // With no webhook to fill in its spec, the Login is invalid.
            case 404, 422 -> throw new NotFound("no dbops with the task queue " + taskQueue + " is installed" + where);
            default -> throw down(response);
        };
    }

    private Unreachable down(ApiServer.Response response) {
        return new Unreachable("dbops is installed at " + api.address()
                + ", but its worker does not answer; check that its pod is Ready. Kubernetes says: "
                + response.message());
    }
}
