package dev.dbops.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs programs. */
public final class Shell {
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final ObjectMapper JSON = new ObjectMapper();

    private Shell() {}

    public record Result(int exit, String out, String err) {
        public Result expect(int code) {
            assertThat(exit)
                    .as("exit code of a command that printed:%n%s%n%s", out, err)
                    .isEqualTo(code);
            return this;
        }

        public JsonNode json() {
            try {
                return JSON.readTree(out);
            } catch (IOException notJson) {
                throw new AssertionError(out + err, notJson);
            }
        }

        public String all() {
            return out + err;
        }
    }

    public static Result run(Map<String, String> env, String input, List<String> command) {
        return run(env, input, command, Duration.ofMinutes(8));
    }

    public static Result run(Map<String, String> env, String input, List<String> command, Duration limit) {
        try {
            Path out = Files.createTempFile("e2e", ".out");
            Path err = Files.createTempFile("e2e", ".err");
            ProcessBuilder builder =
                    new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
            builder.environment().putAll(env);
            Process process = builder.start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            boolean ended = process.waitFor(limit.toSeconds(), TimeUnit.SECONDS);
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            Result result =
                    new Result(process.destroyForcibly().waitFor(), Files.readString(out), Files.readString(err));
            Files.delete(out);
            Files.delete(err);
            assertThat(ended)
                    .as("%s ended; it printed %s", command, result.all())
                    .isTrue();
            return result;
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(command.toString(), failure);
        }
    }

    public static Result run(String... command) {
        return run(Map.of(), "", List.of(command));
    }

    /** Retries the assertions until they hold, for up to four minutes. */
    public static void eventually(Runnable assertions) {
        long deadline = System.nanoTime() + Duration.ofMinutes(4).toNanos();
        while (true) {
            try {
                assertions.run();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() > deadline) {
                    throw notYet;
                }
                pause(Duration.ofMillis(300));
            }
        }
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }
}
