package dev.dbops.starter.manifest;

import dev.dbops.cluster.Names;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.operation.PlanKeys;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.view.StatusText;
import java.util.List;
import java.util.Optional;

/**
 * Runs one operation from a manifest. If an operation with the same id has already run, reports its result instead.
 *
 * @param named whether the id comes from metadata.name. Only then is the result recorded in Kubernetes, as a generated id never recurs.
 */
record OperationTask(String id, OperationRequest request, boolean named) implements Task {
    @Override
    public String summary() {
        List<String> components = request.target().components();
        return request.summary() + (components.isEmpty() ? "" : " (" + Names.list(components) + ")");
    }

    @Override
    public Outcome run(Session session) {
        Operations operations = new Operations(session.server());
        boolean inTemporal = operations.find(id).isPresent();
        Optional<RecordedRun> recorded =
                named && !inTemporal ? RecordedRun.find(session.server(), id, request) : Optional.empty();
        if (inTemporal || recorded.isPresent()) {
            session.notes()
                    .println(id + " was applied before and does not run again; to repeat it, change metadata.name");
        }
        if (recorded.isPresent()) {
            RecordedRun run = recorded.get();
            if (run.exit() == Exit.OK) {
                session.notes().println(id + ": " + run.message());
            }
            return new Outcome(run.exit(), run, run.message());
        } else if (inTemporal && session.dryRun()) {
            return outcome(operations.status(id));
        }
        Optional<PlanKeys> confirmed = Optional.empty();
        if (!inTemporal && (session.dryRun() || session.asks())) {
            OperationStatus plan = operations.dryRun(request);
            if (plan.phase() == Phase.SUCCEED) {
                session.notes().println(StatusText.plan(plan).stripTrailing());
            }
            if (session.dryRun() || plan.phase() != Phase.SUCCEED) {
                return outcome(plan);
            }
            confirmed = operations.planShownBy(plan.id());
            session.confirm().accept("Go ahead?");
        }
        Origin origin = new Origin(session.server().user(), null, null, named ? RequestDigest.of(request) : null);
        operations.submit(request, id, confirmed, origin);
        OperationStatus status = session.detach()
                ? operations.follow(id, each -> {}, OperationStatus::accepted)
                : session.watch().apply(id);
        if (inTemporal) {
            RecordedRun.addIfMissing(session.server(), request, status);
        }
        return outcome(status);
    }

    private static Outcome outcome(OperationStatus status) {
        return new Outcome(Exit.of(status), status, status.message());
    }
}
