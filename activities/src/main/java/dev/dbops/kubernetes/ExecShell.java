package dev.dbops.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.failure.Failures;
import dev.dbops.kubernetes.PodShell.Result;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import io.fabric8.kubernetes.client.dsl.ExecListener;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import io.fabric8.kubernetes.client.dsl.TtyExecOutputErrorable;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs commands through the pods/exec API. */
public record ExecShell(KubernetesClient api) implements PodShell {
    @Override
    public Result run(Pod pod, String container, List<String> command, @Nullable String input, Duration limit) {
        try (Exec exec = start(pod, container, command, input != null)) {
            return exec.exchange(input, null, limit);
        }
    }

    @Override
    public Dialogue converse(Pod pod, String container, List<String> command) {
        return start(pod, container, command, true);
    }

    private Exec start(Pod pod, String container, List<String> command, boolean hasInput) {
        ContainerResource target = container(api, pod, container);
        return new Exec(pod, hasInput ? target.redirectingInput() : target, command);
    }

    static ContainerResource container(KubernetesClient api, Pod pod, String container) {
        var pods = api.pods().inNamespace(Pods.namespace(pod));
        return pods.withName(Pods.name(pod)).inContainer(container);
    }

    /** One running exec session in a pod. */
    static final class Exec implements PodShell.Dialogue {
        private final Pod pod;
        private final String program;
        private final Printed output = new Printed();
        private final ByteArrayOutputStream errors = new ByteArrayOutputStream();
        private final MissingProgram listener = new MissingProgram();
        private final ExecWatch watch;

        Exec(Pod pod, TtyExecOutputErrorable target, List<String> command) {
            this.pod = pod;
            this.program = command.get(0);
            try {
                this.watch = target.writingOutput(output)
                        .writingError(errors)
                        .usingListener(listener)
                        .exec(command.toArray(String[]::new));
            } catch (KubernetesClientException failure) {
                throw explain(failure);
            }
        }

        @Override
        public Result ask(String text, String mark, Duration limit) {
            return exchange(text, mark, limit);
        }

        /** Writes to the command's stdin, then waits for an output line that starts with {@code mark}, or for the command to exit if mark is null. */
        Result exchange(@Nullable String input, @Nullable String mark, Duration limit) {
            CompletableFuture<String> line = mark == null ? new CompletableFuture<>() : output.nextLine(mark);
            try {
                if (input != null) {
                    watch.getInput().write(input.getBytes(UTF_8));
                    watch.getInput().flush();
                }
                CompletableFuture<Integer> exit = watch.exitCode();
                Heartbeat.await(CompletableFuture.anyOf(line, exit), limit);
                return line.isDone() ? new Result(0, line.join(), "") : ending(exit.join());
            } catch (TimeoutException | IOException unknown) {
                throw new IllegalStateException(
                        "a command in " + Pods.name(pod) + " did not end within " + Durations.format(limit), unknown);
            } catch (KubernetesClientException failure) {
                throw explain(failure);
            }
        }

        private Result ending(@Nullable Integer code) throws TimeoutException {
            if (code != null && code >= 0) {
                return new Result(code, output.toString(UTF_8), errors.toString(UTF_8));
            } else if (listener.reported()) {
                return new Result(Result.NO_SUCH_COMMAND, "", "there is no " + program + " in the container");
            }
            throw new IllegalStateException("the connection to " + Pods.name(pod) + " closed before its command ended");
        }

        @Override
        public boolean ended() {
            return watch.exitCode().isDone();
        }

        @Override
        public void close() {
            watch.close();
        }

        /** Turns a forbidden exec into a real 403 error. fabric8 reports it as a broken connection, which dbops would retry until the timeout. */
        private KubernetesClientException explain(KubernetesClientException failure) {
            boolean forbidden = Failures.causes(failure)
                    .anyMatch(cause -> cause instanceof WebSocketHandshakeException handshake
                            && handshake.getResponse().code() == 403);
            String message = "exec in " + Pods.name(pod)
                    + " is forbidden: the worker needs get and create on pods/exec in " + Pods.namespace(pod);
            Status status =
                    new StatusBuilder().withCode(403).withMessage(message).build();
            return forbidden ? new KubernetesClientException(status) : failure;
        }

        /** Detects a program that is missing from the image: the runtime reports that as a message, with no exit code. */
        private static final class MissingProgram implements ExecListener {
            private final CompletableFuture<Boolean> missing = new CompletableFuture<>();

            @Override
            public void onExit(int code, @Nullable Status status) {
                String message = status == null ? "" : String.valueOf(status.getMessage());
                missing.complete(message.matches("(?s).*(executable file .*not found|no such file).*"));
            }

            @Override
            public void onClose(int code, String reason) {
                missing.complete(false);
            }

            boolean reported() throws TimeoutException {
                return Heartbeat.await(missing, Duration.ofSeconds(2));
            }
        }

        /** Collects what the command has printed since the last input was sent to it. */
        private static final class Printed extends ByteArrayOutputStream {
            private @Nullable Pattern awaited;
            private CompletableFuture<String> line = new CompletableFuture<>();

            synchronized CompletableFuture<String> nextLine(String mark) {
                reset();
                awaited = Pattern.compile("(?md)^" + Pattern.quote(mark) + "(.*)\n");
                line = new CompletableFuture<>();
                return line;
            }

            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                super.write(bytes, offset, length);
                Matcher found = awaited == null ? null : awaited.matcher(toString(UTF_8));
                if (found != null && found.find()) {
                    line.complete(found.group(1));
                }
            }
        }
    }
}
