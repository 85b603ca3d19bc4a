package dev.dbops.temporal;

import static com.google.common.base.Strings.isNullOrEmpty;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import io.grpc.ManagedChannelBuilder;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.envconfig.ClientConfigProfile;
import io.temporal.envconfig.LoadClientConfigProfileOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Connects to Temporal with the same settings as the temporal CLI: TEMPORAL_ADDRESS, temporal.toml profiles, TLS and API key. */
public final class Connection {
    public static final String DEFAULT_TASK_QUEUE = "dbops";

    private Connection() {}

    /** Creates a Temporal client from the TEMPORAL_* environment variables. The client does not connect until it is first used. */
    public static WorkflowClient open(Consumer<WorkflowServiceStubsOptions.Builder> adjust) {
        return open(System.getenv(), adjust);
    }

    static WorkflowClient open(Map<String, String> variables, Consumer<WorkflowServiceStubsOptions.Builder> adjust) {
        ClientConfigProfile profile;
        WorkflowServiceStubsOptions configured;
        try {
            profile = ClientConfigProfile.load(LoadClientConfigProfileOptions.newBuilder()
                    .setEnvOverrides(withNormalizedBooleans(variables))
                    .build());
            configured = profile.toWorkflowServiceStubsOptions();
        } catch (IOException | RuntimeException unreadable) {
            throw new Refusal(
                    "cannot read the Temporal settings (TEMPORAL_* or temporal.toml): " + unreadable.getMessage());
        }
        WorkflowServiceStubsOptions.Builder service = WorkflowServiceStubsOptions.newBuilder(configured);
        adjust.accept(service);
        // Chain the gRPC channel initializers: the builder keeps only one, and the SDK's sets the TLS server name.
        Consumer<ManagedChannelBuilder<?>> serverName = configured.getChannelInitializer();
        if (serverName != null) {
            service.setChannelInitializer(serverName.andThen(service.build().getChannelInitializer()));
        }
        return client(service, WorkflowClientOptions.newBuilder(profile.toWorkflowClientOptions()));
    }

    private static WorkflowClient client(
            WorkflowServiceStubsOptions.Builder service, WorkflowClientOptions.Builder options) {
        return WorkflowClient.newInstance(
                WorkflowServiceStubs.newServiceStubs(service.build()),
                options.setDataConverter(Payloads.converter()).build());
    }

    /** Rewrites 1 and 0 as true and false, because the Temporal SDK treats anything but "true" as false: TEMPORAL_TLS=1 would turn TLS off. */
    private static Map<String, String> withNormalizedBooleans(Map<String, String> variables) {
        Map<String, String> normalized = new HashMap<>(variables);
        for (String name : List.of("TEMPORAL_TLS", "TEMPORAL_TLS_DISABLE_HOST_VERIFICATION")) {
            normalized.computeIfPresent(name, (key, value) -> switch (value.toLowerCase(Locale.ROOT)) {
                case "1", "true" -> "true";
                case "0", "false" -> "false";
                default -> null;
            });
        }
        return normalized;
    }

    /** Returns whether any TEMPORAL_* variable is set, or temporal.toml names a server. */
    public static boolean isConfigured(Map<String, String> variables) {
        try {
            return variables.entrySet().stream()
                            .anyMatch(each -> each.getKey().startsWith("TEMPORAL_")
                                    && !each.getValue().isEmpty())
                    || !isNullOrEmpty(ClientConfigProfile.load().getAddress());
        } catch (IOException | RuntimeException unreadable) {
            return true; // opening the connection reports the error
        }
    }

    /** Creates a client for a local Temporal server, without TLS, ignoring the TEMPORAL_* environment variables. */
    public static WorkflowClient local(String address) {
        return client(WorkflowServiceStubsOptions.newBuilder().setTarget(address), WorkflowClientOptions.newBuilder());
    }

    public static String address(WorkflowClient client) {
        return requireNonNullElse(client.getWorkflowServiceStubs().getOptions().getTarget(), "an embedded server");
    }
}
