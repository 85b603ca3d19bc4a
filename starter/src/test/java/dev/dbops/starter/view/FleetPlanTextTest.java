package dev.dbops.starter.view;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.Hazard;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.starter.client.FleetPlan;
import dev.dbops.temporal.Payloads;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FleetPlanTextTest {
    @Test
    void aThousandPlansStayShortAndHideNoKindOfHazard() {
        List<OperationStatus> plans = IntStream.range(0, 1000)
                .mapToObj(index -> index % 10 == 5
                        ? plan(index, "outage").failed("it is stopped", true, Instant.EPOCH)
                        : plan(index, index == 777 ? "slow-promotion" : "outage"))
                .toList();

        String text = FleetPlanText.of(new FleetPlan(plans));

        assertThat(text.lines()).hasSizeLessThan(100);
        assertThat(text)
                .contains(
                        "Hazard slow-promotion: harm to db-777",
                        "Hazard outage: ns/db-0, ns/db-1, ns/db-2 and 896 more",
                        "889 more plans are not shown",
                        "Refused ns/db-5: it is stopped",
                        "and 80 more");
    }

    private static OperationStatus plan(int index, String hazard) {
        ObjectNode status = Payloads.json()
                .valueToTree(OperationStatus.submitted(
                        "id", OperationType.RESTART, "ns", "db-" + index, true, Instant.EPOCH));
        status.put("phase", "Succeed")
                .putArray("hazards")
                .addPOJO(new Hazard(hazard, "harm to db-" + index, "wait", false, false));
        return Payloads.json().convertValue(status, OperationStatus.class);
    }
}
