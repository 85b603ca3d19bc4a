package dev.dbops.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Holds;
import dev.dbops.hold.Window;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.PlanKeys;
import dev.dbops.operation.Target;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.ReconfigureRequest;
import dev.dbops.restart.RestartRequest;
import dev.dbops.stop.StopRequest;
import dev.dbops.template.UpgradeRequest;
import dev.dbops.temporal.Payloads;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationSpecTest {
    private static final Target TARGET = Target.of("shop", "pg", "db");

    @Test
    void aRequestComesBackFromItsSpecUnchanged() throws JsonProcessingException {
        Options options = Options.DEFAULT
                .withAccept(List.of("unchecked"))
                .withHolds(Holds.NONE.withWindow(Window.parse("Sat 02:00-04:00")));
        var commandLine =
                new OperationSpec.CommandLine("Id", "dbops", new PlanKeys(List.of("step"), List.of()), null, null);
        for (OperationRequest request : List.of(
                RestartRequest.of(TARGET, options),
                new UpgradeRequest(TARGET, options, "postgres:17.6", null, null),
                ReconfigureRequest.of(TARGET, FileChange.setting(Map.of("work_mem", "8MB"))))) {
            OperationSpec spec = new OperationSpec(request, commandLine);

            assertThat(parse(spec.json().toString())).isEqualTo(spec);
        }
    }

    @Test
    void theShortestSpecGetsTheDefaults() throws JsonProcessingException {
        assertThat(parse("{\"type\": \"Stop\", \"cluster\": \"pg\"}").request())
                .isEqualTo(new StopRequest(Target.of("shop", "pg"), Options.DEFAULT));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"type": "Drop", "cluster": "pg"}                                  | spec.type must be one of Switchover
            {"type": "Stop", "cluster": "pg", "image": "x"}                    | has no field image
            {"type": "Stop", "cluster": "pg", "options": {"timeout": "30m"}}   | such as PT30M
            {"type": "Stop", "cluster": "a/b"}                                 | cluster
            """)
    void aMistakeIsNamed(String spec, String message) {
        assertThatThrownBy(() -> parse(spec)).isInstanceOf(Refusal.class).hasMessageContaining(message);
    }

    @Test
    void aSpecCannotNameAnotherNamespace() throws JsonProcessingException {
        String spec =
                "{\"type\": \"Stop\", \"cluster\": \"pg\", \"target\": {\"namespace\": \"billing\", \"cluster\": \"other\"}}";

        assertThat(parse(spec).request().target()).isEqualTo(Target.of("shop", "pg"));
    }

    private static OperationSpec parse(String json) throws JsonProcessingException {
        return OperationSpec.parse("shop", Payloads.json().readTree(json));
    }
}
