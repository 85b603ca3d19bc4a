package dev.dbops.starter.schedule;

import com.google.protobuf.Timestamp;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.Origin;
import dev.dbops.operation.StatusPage;
import dev.dbops.starter.client.Fleets;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.client.Sealer;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.starter.schedule.ScheduleStatus.LastRun;
import dev.dbops.temporal.Payloads;
import dev.dbops.temporal.Request;
import dev.dbops.time.Durations;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.enums.v1.ScheduleOverlapPolicy;
import io.temporal.api.schedule.v1.ScheduleActionResult;
import io.temporal.api.workflowservice.v1.DescribeScheduleRequest;
import io.temporal.api.workflowservice.v1.DescribeScheduleResponse;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.schedules.Schedule;
import io.temporal.client.schedules.ScheduleActionStartWorkflow;
import io.temporal.client.schedules.ScheduleAlreadyRunningException;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleClientOptions;
import io.temporal.client.schedules.ScheduleHandle;
import io.temporal.client.schedules.ScheduleListDescription;
import io.temporal.client.schedules.ScheduleOptions;
import io.temporal.client.schedules.SchedulePolicy;
import io.temporal.client.schedules.ScheduleSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Manages the Temporal Schedules of one task queue. Their ids are QUEUE/NAME, so that two Kubernetes clusters can use the same name. */
final class Schedules {
    private static final String MEMO = "dbops";
    private static final Duration MIN_CATCH_UP = Duration.ofSeconds(10);
    private static final int NEXT_RUNS = 3;

    /** The workflow that a schedule starts each time it fires. */
    record Launch(String workflowType, Request input, String summary, Duration maxDelay) {}

    /** The schedule as the user wrote it. Kept in the schedule's memo, because Temporal returns a cron expression only in normalised form. */
    record Definition(String cron, String zone, String operation, String createdBy) {}

    private final Temporal temporal;
    private final ScheduleClient client;

    Schedules(Temporal temporal) {
        this.temporal = temporal;
        this.client = ScheduleClient.newInstance(
                temporal.client().getWorkflowServiceStubs(),
                ScheduleClientOptions.newBuilder()
                        .setNamespace(temporal.namespace())
                        .setDataConverter(Payloads.converter())
                        .build());
    }

    ScheduleStatus create(String name, Recurrence when, Launch launch) {
        Definition definition = new Definition(when.cron(), when.zone(), launch.summary(), temporal.user());
        try {
            ScheduleOptions.Builder options = ScheduleOptions.newBuilder().setMemo(Map.of(MEMO, definition));
            client.createSchedule(id(name), schedule(name, when, launch), options.build());
        } catch (ScheduleAlreadyRunningException taken) {
            throw new Refusal(
                    "there is a schedule " + name + " already; 'dbops schedule delete " + name + "' removes it");
        } catch (RuntimeException failure) {
            Status status = Unreachable.status(failure).orElse(Status.UNKNOWN);
            throw status.getCode() == Status.Code.INVALID_ARGUMENT
                    ? Recurrence.notCron(when.cron(), String.valueOf(status.getDescription()))
                    : failure;
        }
        ScheduleStatus created = status(name);
        if (created.nextRuns().isEmpty()) {
            handle(name).delete();
            throw Recurrence.notCron(when.cron(), "it would never fire");
        }
        return created;
    }

    List<ScheduleStatus> list() {
        String prefix = temporal.taskQueue() + "/";
        try (Stream<ScheduleListDescription> all = client.listSchedules()) {
            return all.map(ScheduleListDescription::getScheduleId)
                    .filter(id -> id.startsWith(prefix))
                    .sorted()
                    .flatMap(id -> find(id.substring(prefix.length())).stream())
                    .toList();
        }
    }

    ScheduleStatus status(String name) {
        return find(name)
                .orElseThrow(() -> new Refusal("there is no schedule " + name + "; there are: "
                        + Names.list(list().stream().map(ScheduleStatus::name).toList())));
    }

    ScheduleHandle handle(String name) {
        return client.getHandle(id(name));
    }

    private String id(String name) {
        if (Names.require("schedule", name).length() > 63) {
            throw new Refusal("a schedule's name may have at most 63 characters");
        }
        return temporal.taskQueue() + "/" + name;
    }

    /** Builds the Temporal Schedule. Limits its catch-up window, because by default Temporal makes up for a year of missed runs after an outage. */
    private Schedule schedule(String name, Recurrence when, Launch launch) {
        WorkflowOptions run = WorkflowOptions.newBuilder()
                .setWorkflowId(temporal.taskQueue() + "-" + name)
                .setTaskQueue(temporal.taskQueue())
                .setStaticSummary(StatusPage.escape(launch.summary()))
                .setMemo(new Origin(temporal.user(), name, null, null).memo())
                .build();
        return Schedule.newBuilder()
                .setAction(ScheduleActionStartWorkflow.newBuilder()
                        .setWorkflowType(launch.workflowType())
                        .setArguments(new Sealer(temporal).seal(launch.input()))
                        .setOptions(run)
                        .build())
                .setSpec(ScheduleSpec.newBuilder()
                        .setCronExpressions(when.expressions())
                        .setTimeZoneName(when.zone())
                        .build())
                .setPolicy(SchedulePolicy.newBuilder()
                        .setOverlap(ScheduleOverlapPolicy.SCHEDULE_OVERLAP_POLICY_SKIP)
                        .setCatchupWindow(Durations.longer(launch.maxDelay(), MIN_CATCH_UP))
                        .build())
                .build();
    }

    /** Reads a schedule through raw gRPC, because the Temporal SDK fails on a schedule whose workflow has a static summary but no static details. */
    private Optional<ScheduleStatus> find(String name) {
        DescribeScheduleResponse seen;
        try {
            seen = temporal.service()
                    .describeSchedule(DescribeScheduleRequest.newBuilder()
                            .setNamespace(temporal.namespace())
                            .setScheduleId(id(name))
                            .build());
        } catch (StatusRuntimeException failure) {
            if (Unreachable.hasCode(failure, Status.Code.NOT_FOUND)) {
                return Optional.empty();
            }
            throw failure;
        }
        Payload memo = seen.getMemo().getFieldsMap().get(MEMO);
        if (memo == null) {
            return Optional.empty();
        }
        Definition definition = Payloads.converter().fromPayload(memo, Definition.class, Definition.class);
        boolean paused = seen.getSchedule().getState().getPaused();
        List<ScheduleActionResult> recent = seen.getInfo().getRecentActionsList();
        return Optional.of(new ScheduleStatus(
                name,
                definition.cron(),
                definition.zone(),
                definition.operation(),
                definition.createdBy(),
                paused,
                seen.getInfo().getFutureActionTimesList().stream()
                        .limit(paused ? 0 : NEXT_RUNS)
                        .map(Schedules::instant)
                        .toList(),
                recent.isEmpty() ? null : lastRun(recent.get(recent.size() - 1)),
                seen.getInfo().getMissedCatchupWindow()));
    }

    private static Instant instant(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds());
    }

    private LastRun lastRun(ScheduleActionResult action) {
        String id = action.getStartWorkflowResult().getWorkflowId();
        Instant at = instant(action.getScheduleTime());
        return new Operations(temporal)
                .find(id)
                .map(run -> new LastRun(id, at, run.phase(), run.message()))
                .or(() -> new Fleets(temporal).find(id).map(run -> new LastRun(id, at, run.phase(), run.message())))
                .orElse(new LastRun(id, at, null, "past Temporal's retention period"));
    }
}
