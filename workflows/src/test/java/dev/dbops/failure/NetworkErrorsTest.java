package dev.dbops.failure;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NetworkErrorsTest {
    @Test
    void clientsOwnTextsBecomePlainWords() {
        assertThat(Stream.of(
                                new TimeoutException("Waited 8000 MILLISECONDS"),
                                new TimeoutException(),
                                Status.DEADLINE_EXCEEDED
                                        .withDescription(
                                                "CallOptions deadline exceeded after 5.99s. [closed=[], open=[[buffered_nanos=1]]]")
                                        .asRuntimeException(),
                                new UnknownHostException("temporal: Name or service not known"),
                                new ConnectException().initCause(new ClosedChannelException()),
                                new IOException("the certificate has expired"))
                        .map(cause -> NetworkErrors.explain(new IllegalStateException("wrapped", cause))))
                .containsExactly(
                        "timed out",
                        "timed out",
                        "timed out",
                        "its name does not resolve",
                        "Connection refused",
                        "the certificate has expired");
    }
}
