package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.temporal.Connection;
import io.temporal.api.common.v1.Payload;
import io.temporal.client.WorkflowOptions;
import io.temporal.common.converter.RawValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests as the web UI or another language's SDK would send them. */
class PlainRequestTest extends SimulatedTest {
    PlainRequestTest() {
        namespace.create(Manifests.cluster("db", 2));
    }

    @Test
    void aRequestNeedsOnlyItsTarget() {
        assertThat(watch(start("Switchover", "{TARGET}"), 0).namespace()).isEqualTo(namespace.name());
        assertThat(namespace.primaries()).containsExactly("db-1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "Restart | {} | has no target",
                "Restart | null | without a request",
                "Restart | 'db' | not a JSON object",
                "Restart | {'target': {'cluster': '../db'}} | not a valid cluster name",
                "Restart | {TARGET, 'options': {'dryrun': true}} | no field options.dryrun",
                "Restart | {TARGET, 'options': {'timeout': 'PT0S'}} | between 1s and 30d",
                "Switchover | {TARGET, 'candidate': 'db-1'} | no field candidate",
                "Switchover | {TARGET, 'candidates': [null]} | no pod is named",
                "Scale | {TARGET} | give either replicas or by",
                "Scale | {TARGET, 'replicas': 2.5} | wrong type",
                "Scale | {TARGET, 'replicas': -1} | between 0 and",
                "Scale | {TARGET, 'replicas': 3, 'replicas': 1} | twice",
                "Expand | {TARGET} | not a quantity",
                "Upgrade | {TARGET, 'image': 'a b'} | not an image name"
            })
    void aBadRequestIsRefusedAsOnTheCommandLine(String type, String json, String words) {
        assertThat(watch(start(type, json), 2).message()).contains(words);
        assertThat(namespace.writes()).isEmpty();
    }

    private String start(String type, String json) {
        String request = json.replace("TARGET", "'target': {'namespace': '" + namespace.name() + "', 'cluster': 'db'}")
                .replace('\'', '"');
        Payload payload = Payload.newBuilder()
                .putMetadata("encoding", ByteString.copyFromUtf8("json/plain"))
                .setData(ByteString.copyFromUtf8(request))
                .build();
        return SANDBOX.temporal()
                .client()
                .newUntypedWorkflowStub(
                        type,
                        WorkflowOptions.newBuilder()
                                .setTaskQueue(Connection.DEFAULT_TASK_QUEUE)
                                .build())
                .start(new RawValue(payload))
                .getWorkflowId();
    }
}
