package dev.dbops.starter;

import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.starter.command.Environment;
import dev.dbops.starter.kubernetes.Installation;
import dev.dbops.temporal.Connection;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses how the command reaches dbops: the Temporal that is configured, else an installation in Kubernetes, else a Temporal on this machine. */
final class Connections implements Environment.Connector, AutoCloseable {
    private static final int LOCAL_PORT = 7233;
    private static final int LOCAL_MILLIS = 500;

    private @Nullable EarlyClient direct;
    private @Nullable Installation installation;

    Connections(Map<String, String> variables) {
        direct = Connection.isConfigured(variables) ? new EarlyClient(options -> {}) : null;
        if (direct == null) {
            Installation.warmUp();
        }
    }

    @Override
    public Temporal connect(String taskQueue, String claimedUser) {
        if (direct == null) {
            try {
                installation = Installation.find(() -> Config.autoConfigure(null), taskQueue);
                return installation.temporal();
            } catch (Installation.NotFound absent) {
                requireLocalTemporal(absent);
                direct = new EarlyClient(options -> {});
            }
        }
        return new Temporal(direct.get(), taskQueue, claimedUser);
    }

    @Override
    public void close() {
        if (direct != null) {
            direct.close();
        }
        if (installation != null) {
            installation.close();
        }
    }

    private static void requireLocalTemporal(Installation.NotFound absent) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), LOCAL_PORT), LOCAL_MILLIS);
        } catch (IOException closed) {
            throw new Unreachable(absent.getMessage() + ", and no Temporal is configured or running on this machine;"
                    + " install the Helm chart, set TEMPORAL_ADDRESS, or start a local Temporal with 'dbops dev'");
        }
    }
}
