package dev.dbops.worker.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Hold;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.User;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.access.Authorizer;
import dev.dbops.worker.access.Decisions;
import dev.dbops.worker.access.Signer;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The webhook's rules, with a list of grants in place of the API server's authorizer. */
class OperationAdmissionTest {
    private static final Instant SINCE = Instant.parse("2030-01-05T02:00:00Z");

    private final Set<String> grants = new HashSet<>(Set.of("ana create", "ana restart", "ana approve", "ben approve"));
    private final List<String> deleters = new ArrayList<>();
    private final Signer signer = new Signer(new byte[] {1});
    private Authorizer authorizer = (user, permission) -> grants.contains(user.name() + " " + permission.verb());

    @Test
    void aNewOperationIsStampedForItsUserAndItsSpec() throws IOException {
        OperationResource created = create("{type: Restart, cluster: pg}");
        Attestation stamp =
                OperationResource.attestation(created.requester().toString()).orElseThrow();

        assertThat(stamp.user().name()).isEqualTo("ana");
        assertThat(created.finalizers()).containsExactly(OperationResource.FINALIZER);
        assertThat(signer.signed(stamp, created.digest())).isTrue();
        assertThat(signer.signed(stamp, create("{cluster: pg, type: Restart}").digest()))
                .isTrue();
        assertThat(signer.signed(
                        stamp, create("{type: Restart, cluster: other}").digest()))
                .isFalse();
        assertThat(new Signer(new byte[] {2}).signed(stamp, created.digest())).isFalse();
        assertThat(signer.signed(
                        new Attestation(User.named("ben"), stamp.subject(), stamp.at(), stamp.signature()),
                        created.digest()))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: Stop, cluster: pg}                                                  | may not stop databases.dbops.dev/pg in namespace shop
            {type: Restart, cluster: pg, options: {accept: [data-loss]}}               | may not accept
            {type: Restart, cluster: pg, options: {holds: {now: true}}}                | may not ignore-window
            {type: Restart, cluster: pg, options: {backupFirst: true}}                 | may not backup
            {type: Restart, cluster: pg, requester: {user: {name: ben}}}               | spec.requester is set by dbops
            {type: Restart, cluster: pg, commandLine: {id: billing/x, taskQueue: q}}   | must begin with shop/
            {type: Restart, cluster: pg, commandLine: {id: x, taskQueue: other}}       | --task-queue q
            """)
    void aRequestIsRefusedWithItsReason(String spec, String reason) {
        assertThatThrownBy(() -> create(spec)).isInstanceOf(Refusal.class).hasMessageContaining(reason);
    }

    @Test
    void anyApprovalIsReplacedWithTheNameOfWhoeverWroteIt() throws IOException {
        OperationResource held = held();
        OperationResource approved = annotate("ben", held, OperationResource.APPROVE, "the boss");
        String stamp = approved.annotation(OperationResource.APPROVE).orElseThrow();

        assertThat(OperationResource.attestation(stamp).orElseThrow())
                .returns("ben", approval -> approval.user().name())
                .returns(Attestation.approvalOf("shop/patch", SINCE), Attestation::subject);
        assertThatThrownBy(() -> annotate("ana", held, OperationResource.APPROVE, stamp))
                .hasMessageContaining("someone else must approve");
        assertThatThrownBy(() -> annotate("eve", held, OperationResource.APPROVE, stamp))
                .hasMessageContaining("eve may not approve");
        assertThat(annotate("eve", approved, "note", "hello").annotation(OperationResource.APPROVE))
                .contains(stamp);
    }

    @Test
    void aDecisionWrittenWithNoWebhookIsRemovedSoThatItCanBeRepeated() throws IOException {
        grants.add("ben cancel");
        OperationResource unchecked = annotate("ben", held(), OperationResource.APPROVE, "yes");
        unchecked.json().withObject("/metadata/annotations").put(OperationResource.CANCEL, "yes");

        OperationResource cleaned = unchecked.withoutUnstamped().orElseThrow();
        OperationResource repeated = annotate("ben", cleaned, OperationResource.CANCEL, "yes");

        assertThat(cleaned.annotation(OperationResource.APPROVE))
                .isEqualTo(unchecked.annotation(OperationResource.APPROVE));
        assertThat(repeated.annotation(OperationResource.CANCEL).flatMap(OperationResource::attestation))
                .isPresent();
        assertThat(repeated.withoutUnstamped()).isEmpty();
    }

    @Test
    void aCopyOfWhatTheCommandCreatedIsRefused() throws IOException {
        OperationResource created = create("{type: Restart, cluster: pg, commandLine: {id: patch, taskQueue: q}}");
        Attestation stamp =
                OperationResource.attestation(created.requester().toString()).orElseThrow();
        ObjectNode copy = created.json().deepCopy();
        copy.withObjectProperty("spec").remove("requester");

        assertThat(signer.signed(stamp, created.digest())).isTrue();
        assertThatThrownBy(() -> review("CREATE", "ana", copy, copy.objectNode()))
                .hasMessageContaining("to run it again, remove spec.commandLine");
    }

    @Test
    void replacingAnOperationKeepsWhatTheWebhookAdded() throws IOException {
        OperationResource held = held();
        OperationResource replaced = review("UPDATE", "eve", object("{type: Restart, cluster: pg}"), held.json());

        assertThat(replaced.requester()).isEqualTo(held.requester());
        assertThat(replaced.finalizers()).containsExactly(OperationResource.FINALIZER);
    }

    @Test
    void deletingAnUnfinishedOperationTakesTheRightToCancel() throws IOException {
        ObjectNode held = held().json();
        assertThatThrownBy(() -> review("DELETE", "ana", held.objectNode(), held))
                .hasMessageContaining("may not cancel");
        grants.add("ana cancel");

        review("DELETE", "ana", held.objectNode(), held);
        review("DELETE", "system:serviceaccount:kube-system:namespace-controller", held.objectNode(), held);

        assertThat(deleters).hasSize(2).startsWith("ana");
    }

    @Test
    void anOwnerIsNoWayAroundTheRightToCancel() throws IOException {
        ObjectNode owned = ownedBy(object("{type: Restart, cluster: pg}"), "a", "b");
        assertThatThrownBy(() -> review("CREATE", "ana", owned, owned.objectNode()))
                .hasMessageContaining("may not cancel");
        grants.add("ana cancel");
        ObjectNode old = review("CREATE", "ana", owned, owned.objectNode()).json();

        assertThatThrownBy(() -> review("UPDATE", "ana", ownedBy(old, "gone"), old))
                .hasMessageContaining("cannot be given a new owner");
        assertThatThrownBy(() -> review("UPDATE", "eve", ownedBy(old, "gone"), ownedBy(old)))
                .hasMessageContaining("cannot be given a new owner");
        assertThatThrownBy(() -> review("UPDATE", "eve", ownedBy(old, "a"), old))
                .hasMessageContaining("may not cancel");
        assertThat(review("UPDATE", "system:kube-controller-manager", ownedBy(old, "a"), old)
                        .owners())
                .hasSize(1);
        assertThat(review("UPDATE", "eve", ownedBy(old, "b", "a"), old).owners())
                .hasSize(2);
        assertThat(review("UPDATE", "eve", ownedBy(old), old).owners()).isEmpty();
    }

    @Test
    void aCheckThatCannotBeMadeDeniesTheRequest() throws IOException {
        authorizer = (user, permission) -> {
            throw new KubernetesClientException("timed out");
        };
        ObjectNode review = Payloads.json().createObjectNode();
        ObjectNode request =
                review.putObject("request").put("operation", "CREATE").put("namespace", "shop");
        request.putObject("userInfo").put("username", "ana");
        request.set("object", object("{type: Restart, cluster: pg}"));

        JsonNode response = AdmissionRequest.answer(review, admission()::review).path("response");

        assertThat(response.path("allowed").asBoolean(true)).isFalse();
        assertThat(response.at("/status/message").asText()).contains("could not check");
    }

    private OperationResource held() throws IOException {
        OperationResource created = create("{type: Restart, cluster: pg}");
        OperationResource held = created.with(
                OperationStatus.submitted("shop/patch", OperationType.RESTART, "shop", "pg", false, SINCE));
        held.json()
                .withObject("/status")
                .set(
                        "hold",
                        Payloads.json().valueToTree(new Hold(Hold.Kind.APPROVAL, "approval", SINCE, SINCE, "ana")));
        return held;
    }

    private OperationResource create(String spec) throws IOException {
        return review("CREATE", "ana", object(spec), Payloads.json().createObjectNode());
    }

    private OperationResource annotate(String user, OperationResource old, String key, String value) {
        ObjectNode changed = old.json().deepCopy();
        changed.withObject("/metadata/annotations").put(key, value);
        return review("UPDATE", user, changed, old.json());
    }

    private OperationResource review(String operation, String user, ObjectNode object, ObjectNode old) {
        return new OperationResource(admission()
                .review(new AdmissionRequest(
                        "Operation", operation, "shop", "", User.named(user), false, object, old)));
    }

    private OperationAdmission admission() {
        return new OperationAdmission(
                "q", List.of("shop"), new Decisions(signer, authorizer), (namespace, name, user) -> deleters.add(user));
    }

    private static ObjectNode object(String spec) throws IOException {
        return (ObjectNode) new YAMLMapper()
                .readTree("{metadata: {namespace: shop, name: patch, generation: 1}, spec: " + spec + "}");
    }

    /** The references share a uid, because the garbage collector also takes an owner for gone if only its name is wrong. */
    private static ObjectNode ownedBy(ObjectNode object, String... owners) {
        ObjectNode copy = object.deepCopy();
        var references = copy.withObjectProperty("metadata").putArray("ownerReferences");
        for (String owner : owners) {
            references.addObject().put("kind", "ConfigMap").put("name", owner).put("uid", "1");
        }
        return copy;
    }
}
