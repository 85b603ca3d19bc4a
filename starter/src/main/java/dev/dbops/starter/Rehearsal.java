package dev.dbops.starter;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.StatusMemo;
import dev.dbops.starter.view.PlainView;
import dev.dbops.temporal.Connection;
import dev.dbops.temporal.Payloads;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Loads the classes that commands use, so that a launcher can put them in a class-data archive. It reaches nothing but itself. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Server nobody = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .build()
                .start();
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Environment environment = new Environment(
                InputStream.nullInputStream(),
                nowhere,
                nowhere,
                false,
                System.getenv(),
                () -> Connection.local("localhost:" + nobody.getPort()));
        Main.run(environment, "switchover", "pg", "--timeout", "1m", "-o", "json");
        Main.run(environment, "status", "id");
        Map<String, Payload> memo = new HashMap<>();
        StatusMemo.entries(OperationStatus.submitted("id", OperationType.STOP, "default", "pg", false, Instant.now()))
                .forEach((key, value) ->
                        memo.put(key, Payloads.converter().toPayload(value).orElseThrow()));
        OperationStatus status = StatusMemo.read(memo).orElseThrow();
        new PlainView(nowhere).show(status);
        nowhere.println(Payloads.json().valueToTree(status).toPrettyString() + HistoryEvent.getDefaultInstance());
        System.exit(0);
    }
}
