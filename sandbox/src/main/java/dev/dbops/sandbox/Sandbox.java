package dev.dbops.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.node.EvictionGuard;
import dev.dbops.sandbox.cluster.SimulatedKubernetes;
import dev.dbops.sandbox.temporal.EmbeddedTemporal;
import dev.dbops.starter.Main;
import dev.dbops.starter.command.Environment;
import dev.dbops.temporal.Connection;
import dev.dbops.worker.DbopsWorker;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the real worker and command line against an embedded Temporal and a simulated Kubernetes. */
public final class Sandbox implements AutoCloseable {
    private final EmbeddedTemporal temporal = new EmbeddedTemporal();
    private final SimulatedKubernetes kubernetes = new SimulatedKubernetes();
    private final Kubernetes connection = kubernetes.connect();
    private final DbopsWorker worker =
            new DbopsWorker(temporal.client(), Connection.DEFAULT_TASK_QUEUE, connection, SimulatedEngine::recognise);

    public Sandbox() {
        worker.start();
    }

    public EmbeddedTemporal temporal() {
        return temporal;
    }

    public SimulatedKubernetes kubernetes() {
        return kubernetes;
    }

    public EvictionGuard evictionGuard() {
        return worker.evictionGuard();
    }

    /** Runs a dbops command as if there were no terminal, and returns its output and exit code. */
    public Outcome dbops(String... args) {
        return dbopsAnswering(null, args);
    }

    /** Runs a dbops command on a simulated terminal, and types {@code answer} at its prompt. A null answer means no terminal. */
    public Outcome dbopsAnswering(@Nullable String answer, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = run(answer, new PrintWriter(out), new PrintWriter(err), args);
        return new Outcome(exit, out.toString(), err.toString());
    }

    int run(@Nullable String answer, PrintWriter out, PrintWriter err, String... args) {
        InputStream in = new ByteArrayInputStream(requireNonNullElse(answer, "").getBytes(UTF_8));
        return Main.run(
                new Environment(in, out, err, answer != null, Map.of("KUBECONFIG", "no-kubeconfig"), temporal::client),
                args);
    }

    @Override
    public void close() {
        worker.close();
        connection.close();
        temporal.close();
    }
}
