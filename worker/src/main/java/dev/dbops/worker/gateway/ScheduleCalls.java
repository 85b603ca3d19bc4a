package dev.dbops.worker.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.fleet.FleetWorkflow;
import dev.dbops.identity.Permission;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Rights;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.access.RunSignatures;
import dev.dbops.worker.access.Runs;
import dev.dbops.worker.access.Undos;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.ScheduleOverlapPolicy;
import io.temporal.api.schedule.v1.Schedule;
import io.temporal.api.schedule.v1.ScheduleAction;
import io.temporal.api.schedule.v1.SchedulePatch;
import io.temporal.api.schedule.v1.SchedulePolicies;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflow.v1.NewWorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.CreateScheduleRequest;
import io.temporal.api.workflowservice.v1.CreateScheduleResponse;
import io.temporal.api.workflowservice.v1.DeleteScheduleRequest;
import io.temporal.api.workflowservice.v1.DeleteScheduleResponse;
import io.temporal.api.workflowservice.v1.DescribeScheduleRequest;
import io.temporal.api.workflowservice.v1.DescribeScheduleResponse;
import io.temporal.api.workflowservice.v1.ListSchedulesRequest;
import io.temporal.api.workflowservice.v1.ListSchedulesResponse;
import io.temporal.api.workflowservice.v1.PatchScheduleRequest;
import io.temporal.api.workflowservice.v1.PatchScheduleResponse;
import io.temporal.failure.ApplicationFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The gateway's calls for schedules. A schedule runs as its author, whose permissions each of its runs checks again. */
record ScheduleCalls(Runs runs, String taskQueue, RunSignatures signatures) {
    /** The memo in which the command line keeps the schedule as the user wrote it. */
    private static final String DEFINITION = "dbops";

    CreateScheduleResponse create(Caller caller, CreateScheduleRequest request) {
        String name = nameOf(request.getScheduleId());
        NewWorkflowExecutionInfo given = request.getSchedule().getAction().getStartWorkflow();
        String type = given.getWorkflowType().getName();
        var input = given.getInput().toBuilder()
                .clearPayloads()
                .addAllPayloads(Iterables.limit(given.getInput().getPayloadsList(), 1))
                .build();
        caller.require(permissionsToRun(caller, type, input, false));
        Undos.requireNone(Inputs.operation(type, input)
                .orElseGet(() -> Inputs.argument(input, 0, FleetRequest.class).operation()));

        Origin origin = new Origin(null, name, null, null, signatures.forSchedule(caller.user(), name, type, input));
        NewWorkflowExecutionInfo.Builder start = NewWorkflowExecutionInfo.newBuilder()
                .setWorkflowId(taskQueue + "-" + name)
                .setWorkflowType(given.getWorkflowType())
                .setTaskQueue(TaskQueue.newBuilder().setName(taskQueue))
                .setInput(input)
                .setUserMetadata(given.getUserMetadata())
                .setMemo(Runs.memo(origin.memo()));
        ObjectNode definition = Payloads.fromMemo(request.getMemo().getFieldsMap(), DEFINITION, ObjectNode.class)
                .orElseThrow(() -> new Refusal("create schedules with 'dbops schedule create'"))
                .put("createdBy", caller.user().name())
                .put("operation", summary(type, input));
        return runs.service()
                .createSchedule(CreateScheduleRequest.newBuilder()
                        .setNamespace(runs.namespace())
                        .setScheduleId(request.getScheduleId())
                        .setRequestId(request.getRequestId())
                        .setMemo(Runs.memo(Map.of(DEFINITION, definition)))
                        .setSchedule(Schedule.newBuilder()
                                .setAction(ScheduleAction.newBuilder().setStartWorkflow(start))
                                .setSpec(request.getSchedule().getSpec())
                                .setPolicies(SchedulePolicies.newBuilder()
                                        .setOverlapPolicy(ScheduleOverlapPolicy.SCHEDULE_OVERLAP_POLICY_SKIP)
                                        .setCatchupWindow(request.getSchedule()
                                                .getPolicies()
                                                .getCatchupWindow())))
                        .build());
    }

    /** A user may see their own schedules, and others' wherever they may read Operations. */
    DescribeScheduleResponse describe(Caller caller, String id) {
        nameOf(id);
        DescribeScheduleResponse schedule = runs.service()
                .describeSchedule(DescribeScheduleRequest.newBuilder()
                        .setNamespace(runs.namespace())
                        .setScheduleId(id)
                        .build());
        NewWorkflowExecutionInfo start = schedule.getSchedule().getAction().getStartWorkflow();
        if (!isAuthor(caller, start)) {
            Optional<OperationRequest> operation =
                    Inputs.operation(start.getWorkflowType().getName(), start.getInput());
            caller.requireOnOperations(
                    "get",
                    operation.isPresent()
                            ? operation.get().target().namespace()
                            : Inputs.argument(start.getInput(), 0, FleetRequest.class)
                                    .selection()
                                    .namespace());
        }
        return schedule;
    }

    ListSchedulesResponse list(Caller caller, ListSchedulesRequest request) {
        ListSchedulesResponse page = runs.service()
                .listSchedules(
                        request.toBuilder().setNamespace(runs.namespace()).build());
        return page.toBuilder()
                .clearSchedules()
                .addAllSchedules(page.getSchedulesList().stream()
                        .filter(each -> isVisible(caller, each.getScheduleId()))
                        .toList())
                .build();
    }

    PatchScheduleResponse pauseOrResume(Caller caller, PatchScheduleRequest request) {
        requireControl(caller, request.getScheduleId());
        SchedulePatch.Builder patch = request.getPatch().getPause().isEmpty()
                ? SchedulePatch.newBuilder()
                        .setUnpause("resumed by " + caller.user().name())
                : SchedulePatch.newBuilder()
                        .setPause("paused by " + caller.user().name());
        return runs.service()
                .patchSchedule(request.toBuilder()
                        .setNamespace(runs.namespace())
                        .setPatch(patch)
                        .build());
    }

    DeleteScheduleResponse delete(Caller caller, String id) {
        requireControl(caller, id);
        return runs.service()
                .deleteSchedule(DeleteScheduleRequest.newBuilder()
                        .setNamespace(runs.namespace())
                        .setScheduleId(id)
                        .build());
    }

    /** Only its author, or someone who could run it on every cluster that it may reach, may pause, resume or delete a schedule. */
    private void requireControl(Caller caller, String id) {
        NewWorkflowExecutionInfo start =
                describe(caller, id).getSchedule().getAction().getStartWorkflow();
        if (!isAuthor(caller, start)) {
            caller.require(permissionsToRun(caller, start.getWorkflowType().getName(), start.getInput(), true));
        }
    }

    /** A fleet's clusters are selected anew for each run. Unless {@code everywhere}, they are left for each operation to check. */
    private static List<Permission> permissionsToRun(
            Caller caller, String type, io.temporal.api.common.v1.Payloads input, boolean everywhere) {
        if (!type.equals(FleetWorkflow.TYPE)) {
            return Rights.toRun(
                    Inputs.operation(type, input)
                            .orElseThrow(() -> new Refusal("only an operation or a fleet run can be scheduled")),
                    false);
        }
        FleetRequest fleet = Inputs.argument(input, 0, FleetRequest.class);
        List<Permission> needed = new ArrayList<>();
        for (String namespace : caller.scope(fleet.selection().namespace())) {
            needed.add(Permission.onOperations("create", namespace));
            if (everywhere) {
                needed.add(Permission.onDatabase(fleet.operation().type().verb(), namespace, ""));
            }
        }
        return needed;
    }

    private static String summary(String type, io.temporal.api.common.v1.Payloads input) {
        return Inputs.operation(type, input)
                .map(OperationRequest::summary)
                .orElseGet(() -> Inputs.argument(input, 0, FleetRequest.class).summary());
    }

    private boolean isVisible(Caller caller, String id) {
        try {
            describe(caller, id);
            return true;
        } catch (Refusal | ApplicationFailure hidden) {
            return false;
        } catch (StatusRuntimeException failure) {
            if (Runs.isGone(failure)) {
                return false;
            }
            throw failure;
        }
    }

    private static boolean isAuthor(Caller caller, NewWorkflowExecutionInfo start) {
        return caller.requested(Origin.in(start.getMemo().getFieldsMap()));
    }

    private String nameOf(String id) {
        if (!id.startsWith(taskQueue + "/")) {
            throw new Refusal("that schedule belongs to another task queue");
        }
        return Names.require("schedule", id.substring(taskQueue.length() + 1));
    }
}
