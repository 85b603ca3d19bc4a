package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.hold.Approval;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.hold.Approver;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.User;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Target;
import dev.dbops.resource.Protocol.CallError;
import dev.dbops.sandbox.api.Json;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.starter.Main;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.command.Environment;
import dev.dbops.starter.kubernetes.GatewayChannel;
import dev.dbops.stop.StopRequest;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.DbopsWorker;
import dev.dbops.worker.access.Authorizer;
import dev.dbops.worker.access.Decisions;
import dev.dbops.worker.access.RunSignatures;
import dev.dbops.worker.access.Runs;
import dev.dbops.worker.access.Signer;
import dev.dbops.worker.access.Verifier;
import dev.dbops.worker.gateway.Gateway;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The command line through the worker's gateway, with a list of grants in place of RBAC. The simulated Kubernetes has no custom resources, so
 * these use fleet runs, which need none.
 */
class IdentityTest extends SimulatedTest {
    private final Set<String> grants = ConcurrentHashMap.newKeySet();
    private final Authorizer authorizer =
            (user, permission) -> permission.resource().equals("operations")
                    ? !user.name().equals("eve")
                    : grants.contains(user.name() + " " + permission.verb() + " " + permission.name());
    private final Signer signer = new Signer(new byte[] {1});
    private final Kubernetes kubernetes = SANDBOX.kubernetes().connect();
    private final WorkflowClient temporal = SANDBOX.temporal().client();
    private final String id = namespace.name();
    private final DbopsWorker worker = new DbopsWorker(temporal, id, kubernetes, SimulatedEngine::recognise);
    private final Gateway gateway =
            new Gateway(new Runs(temporal), id, List.of(id), new Decisions(signer, authorizer), false);

    @BeforeEach
    void start() {
        for (String name : List.of("a", "b")) {
            StatefulSet set = Manifests.database(name, name, 1);
            set.getMetadata().getLabels().put("tier", "test");
            set.getMetadata().getAnnotations().put(ApprovalPoint.ANNOTATION, "primary");
            namespace.create(Manifests.configuration(name), set);
        }
        grants.addAll(List.of(
                "ana stop a",
                "ana stop b",
                "ana approve a",
                "ana approve b",
                "ben approve a",
                "ben approve b",
                "ben cancel a",
                "ben cancel b"));
        worker.verifyWith(new Verifier(new RunSignatures(signer), authorizer, true, (in, name) -> false));
        worker.start();
    }

    @AfterEach
    void stop() {
        worker.close();
        kubernetes.close();
    }

    @Test
    void aFleetIsApprovedOnceByASecondPerson() {
        startFleet();
        startFleet(); // the same id attaches to the first run
        assertThat(as("ana", "approve " + id).err()).contains("someone else must approve");
        assertThat(as("cid", "approve " + id).err()).contains("cid may not approve");
        assertThat(as("ben", "approve " + id).exit()).isZero();

        assertThat(as("ana", "watch " + id).out()).contains("2 succeeded", "Requested by ana;");
        OperationStatus second = status(id + ".2");
        assertThat(second.requesterVerified()).isTrue();
        assertThat(second.approvals()).extracting(Approval::shownBy).containsExactly("ben");
    }

    @Test
    void anApprovalThatKubernetesDidNotAuthenticateIsIgnored() {
        startFleet();
        String subject =
                Attestation.approvalOf(id + ".1", status(id + ".1").hold().since());
        WorkflowStub first = temporal.newUntypedWorkflowStub(id + ".1");
        first.signal("approve", "cid");
        first.signal("approve", Approver.attested(new Signer(new byte[] {2}).sign(User.named("ben"), subject)));
        first.signal(
                "approve",
                Approver.attested(signer.sign(User.named("ben"), Attestation.approvalOf(id + ".1", Instant.EPOCH))));

        awaitStatus(
                id + ".1",
                status -> status.warnings().stream()
                                .filter(note -> note.contains("was ignored"))
                                .count()
                        == 3);
        assertThat(as("ben", "cancel " + id).exit()).isZero();
        assertThat(as("ana", "watch " + id).out()).contains("; cancelled by ben\n");
        assertThat(changes()).isEmpty();
    }

    @Test
    void aRightThatIsLostDuringAWaitStopsTheOperation() {
        startFleet();
        grants.remove("ana stop a");
        as("ben", "approve " + id + ".1");

        assertThat(watch(id + ".1", 2).message()).contains("ana may not stop databases.dbops.dev/a");
        assertThat(changes()).isEmpty();
    }

    @Test
    void aFleetIsRefusedAsAWholeIfOneClusterIsOutOfReach() {
        grants.remove("ana stop b");
        Outcome refused = as("ana", "fleet stop -l tier=test -n " + id);

        assertThat(refused.exit()).as("%s", refused).isEqualTo(2);
        assertThat(refused.err()).contains("ana may not stop databases.dbops.dev/b");
    }

    @Test
    void scalingToZeroTakesTheRightToStop() {
        grants.addAll(List.of("ana scale a", "sal scale a"));
        String scale = "scale a --dry-run -n " + id + " --replicas ";

        assertThat(as("sal", scale + 2).exit()).isZero();
        assertThat(as("sal", scale + 0).err()).contains("sal may not stop databases.dbops.dev/a");
        assertThat(as("ana", scale + 0).err()).contains("would leave no primary");
    }

    @Test
    void usersSeeOnlyWhatTheyMay() {
        startFleet();
        grants.add("ben describe b");

        assertThat(as("eve", "status " + id).err()).contains("eve may not get operations");
        assertThat(as("eve", "status " + id + ".1").err()).contains("eve may not get operations");
        assertThat(as("ben", "describe a -n " + id).err()).contains("ben may not describe");
        assertThat(as("ben", "clusters -o json -n " + id).json().findValuesAsText("cluster"))
                .containsExactly("b");
        assertThat(as("ana", "stop a -n " + id).err()).contains("creating an Operation resource");
        as("ben", "cancel " + id);
    }

    @Test
    void aRunStartedInTemporalChangesNothingEvenWithACopiedSignature() {
        assertThat(refuse("stop a --task-queue " + id)).contains("started directly in Temporal");
        assertThat(dbops("fleet stop -l tier=test --task-queue " + id).out()).contains("started directly in Temporal");
        assertThat(succeed("stop a --dry-run --task-queue " + id).requesterVerified())
                .isFalse();

        StopRequest request = new StopRequest(Target.of(id, "a"), Options.DEFAULT);
        Attestation forDryRun = new RunSignatures(signer)
                .forRun(
                        User.named("ana"),
                        "Stop",
                        id,
                        Payloads.converter()
                                .toPayloads(request.with(request.target(), Options.DEFAULT.withDryRun(true)))
                                .orElseThrow());
        new Operations(new Temporal(temporal, id))
                .submit(request, id, Optional.empty(), Origin.UNKNOWN.withAttestation(forDryRun));

        assertThat(watch(id, 2))
                .returns(false, OperationStatus::requesterVerified)
                .extracting(OperationStatus::message)
                .asString()
                .contains("not valid for this run");
        assertThat(changes()).isEmpty();
    }

    private void startFleet() {
        Outcome started = as("ana", "fleet stop -l tier=test --detach -n " + id + " --id " + id);
        assertThat(started.exit()).as("%s", started).isZero();
        await(() -> SANDBOX.dbops("status", id + ".1").out().contains("waiting for approval"));
    }

    private Outcome as(String user, String command) {
        GatewayChannel channel = new GatewayChannel((method, request) -> {
            Gateway.Reply reply = gateway.call(User.named(user), method, request);
            if (reply.failed()) {
                throw Json.parse(reply.body().toStringUtf8(), CallError.class).exception();
            }
            return reply.body().toByteArray();
        });
        WorkflowClient client = WorkflowClient.newInstance(
                WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                        .setChannel(channel)
                        .build()),
                WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build());
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Environment environment = new Environment(
                InputStream.nullInputStream(),
                new PrintWriter(out),
                new PrintWriter(err),
                false,
                Map.of("DBOPS_TASK_QUEUE", id),
                (taskQueue, claimed) -> new Temporal(client, taskQueue, user, "simulated"));
        return new Outcome(Main.run(environment, command.split(" ")), out.toString(), err.toString());
    }
}
