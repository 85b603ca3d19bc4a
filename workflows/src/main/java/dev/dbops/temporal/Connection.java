package dev.dbops.temporal;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.envconfig.ClientConfigProfile;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.util.function.Consumer;

/** Finds Temporal as its own command line does: TEMPORAL_ADDRESS, profiles, TLS and API key. */
public final class Connection {
    public static final String DEFAULT_TASK_QUEUE = "dbops";

    private Connection() {}

    /** Makes no call yet. */
    public static WorkflowClient open(Consumer<WorkflowServiceStubsOptions.Builder> adjust) {
        ClientConfigProfile profile;
        WorkflowServiceStubsOptions.Builder service;
        try {
            profile = ClientConfigProfile.load();
            service = WorkflowServiceStubsOptions.newBuilder(profile.toWorkflowServiceStubsOptions());
        } catch (IOException | RuntimeException unreadable) {
            throw new Refusal(
                    "cannot read the Temporal settings (TEMPORAL_* or temporal.toml): " + unreadable.getMessage());
        }
        adjust.accept(service);
        return WorkflowClient.newInstance(
                WorkflowServiceStubs.newServiceStubs(service.build()),
                WorkflowClientOptions.newBuilder(profile.toWorkflowClientOptions())
                        .setDataConverter(Payloads.converter())
                        .build());
    }

    /** A Temporal without TLS, whatever the environment says. */
    public static WorkflowClient local(String address) {
        return WorkflowClient.newInstance(
                WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                        .setTarget(address)
                        .build()),
                WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build());
    }

    public static String address(WorkflowClient client) {
        return requireNonNullElse(client.getWorkflowServiceStubs().getOptions().getTarget(), "an embedded server");
    }
}
