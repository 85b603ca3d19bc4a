package dev.dbops.starter.managementcenter;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.managementcenter.CenterManifest;
import dev.dbops.managementcenter.CenterPhase;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.CenterReport;
import dev.dbops.managementcenter.EncryptedManifest;
import dev.dbops.managementcenter.KeyWorkflow;
import dev.dbops.managementcenter.ManagementCenterWorkflow;
import dev.dbops.managementcenter.SpecRevision;
import dev.dbops.managementcenter.StoreWorkflow;
import dev.dbops.managementcenter.WorkerKey;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.starter.manifest.Task;
import dev.dbops.starter.view.Text;
import dev.dbops.time.Durations;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowFailedException;
import io.temporal.failure.TimeoutFailure;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Writes a ManagementCenter resource to Kubernetes through a worker, and waits until its phase is Running or Failed. */
record CenterTask(CenterManifest manifest, Duration timeout) implements Task {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    private static final int STORE_TRIES = 2;

    /** The result as -o json prints it. {@code id} is the id of the workflow that reconciles the ManagementCenter. */
    record Item(
            String id,
            String type,
            String namespace,
            String name,
            CenterPhase phase,
            String message,
            String externalAddresses) {
        String line() {
            return phase
                    + (message.isEmpty() ? "" : ": " + message)
                    + (externalAddresses.isEmpty() ? "" : " (" + externalAddresses + ")");
        }
    }

    @Override
    public String id() {
        return manifest.center().toString();
    }

    @Override
    public String summary() {
        return "run Management Center";
    }

    @Override
    public Outcome run(Session session) {
        Temporal server = new Temporal(
                session.server().client(), CenterRef.taskQueue(session.server().taskQueue()));
        if (session.dryRun() || session.asks()) {
            submit(server, manifest.asDryRun());
            if (session.dryRun()) {
                return done(
                        session,
                        item(server, CenterPhase.Pending, "dry run: the manifest is valid; nothing was stored", ""));
            }
            session.confirm().accept("The manifest is valid. A changed spec may restart the pod. Go ahead?");
        }
        SpecRevision stored = submit(server, manifest);
        return session.detach()
                ? done(session, item(server, CenterPhase.Pending, "stored", ""))
                : follow(session, server, stored);
    }

    private SpecRevision submit(Temporal server, CenterManifest request) {
        try {
            return store(server, request, STORE_TRIES);
        } catch (Unreachable noWorker) {
            throw new Unreachable(String.valueOf(noWorker.getMessage())
                    .replace("'dbops worker'", "'dbops worker --management-centers'"));
        } catch (WorkflowFailedException failed) {
            throw Failures.isRefusal(failed) ? new Refusal(id() + ": " + Failures.message(failed)) : failed;
        }
    }

    /** Encrypts the manifest for one worker, which writes it to Kubernetes. Retries a timeout, as that worker may have stopped; the write is idempotent. */
    private static SpecRevision store(Temporal server, CenterManifest request, int tries) {
        WorkerKey key = server.ask(KeyWorkflow.TYPE, request.center(), WorkerKey.class);
        try {
            return server.ask(StoreWorkflow.TYPE, EncryptedManifest.of(request, key), SpecRevision.class);
        } catch (WorkflowFailedException failed) {
            if (tries == 1 || Failures.causes(failed).noneMatch(TimeoutFailure.class::isInstance)) {
                throw failed;
            }
            return store(server, request, tries - 1);
        }
    }

    private Outcome follow(Session session, Temporal server, SpecRevision stored) {
        Instant deadline = Instant.now().plus(timeout);
        Item last = item(server, CenterPhase.Pending, "stored", "");
        ManagementCenterWorkflow workflow = server.client().newWorkflowStub(ManagementCenterWorkflow.class, last.id());
        for (; Instant.now().isBefore(deadline); Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL)) {
            ManagementCenterWorkflow.Shown shown = ask(workflow);
            if (shown == null ? hasEnded(server, last.id()) : !isSameRevision(shown.report(), stored)) {
                String problem = "someone else changed or deleted the ManagementCenter while dbops was waiting for it";
                return new Outcome(Exit.FAILED, last, problem);
            } else if (shown != null) {
                Item now = item(server, shown.report().phase(), shown.report().message(), shown.externalAddresses());
                if (now.phase() == CenterPhase.Running) {
                    return done(session, now);
                } else if (now.phase() == CenterPhase.Failed) {
                    return new Outcome(Exit.FAILED, now, now.line());
                } else if (!now.equals(last)) {
                    session.notes().println(Text.plain(now.line()));
                }
                last = now;
            }
        }
        String problem =
                "the ManagementCenter is not Running after " + Durations.format(timeout) + "; the worker keeps trying";
        return new Outcome(Exit.FAILED, last, problem + ". Last seen: " + last.line());
    }

    /** Queries the workflow's status, or returns null if the query fails, as it does while a worker restarts. The caller then polls again. */
    private static ManagementCenterWorkflow.@Nullable Shown ask(ManagementCenterWorkflow workflow) {
        try {
            return workflow.status();
        } catch (WorkflowException unanswered) {
            return null;
        }
    }

    private static boolean isSameRevision(CenterReport report, SpecRevision stored) {
        return report.revision().uid().equals(stored.uid()) && report.revision().generation() == stored.generation();
    }

    private static boolean hasEnded(Temporal server, String workflowId) {
        return server.client().newUntypedWorkflowStub(workflowId).describe().getCloseTime() != null;
    }

    private static Outcome done(Session session, Item item) {
        session.notes().println(Text.plain(item.phase() == CenterPhase.Running ? item.line() : item.message()));
        return new Outcome(Exit.OK, item, "");
    }

    private Item item(Temporal server, CenterPhase phase, String message, String addresses) {
        CenterRef center = manifest.center();
        String id = center.workflowId(server.taskQueue());
        return new Item(id, "ManagementCenter", center.namespace(), center.name(), phase, message, addresses);
    }
}
