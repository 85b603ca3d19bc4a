package dev.dbops.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.PodShell;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/**
 * A folder that stands for a container, in which the in-pod scripts run in a real shell. They see only its programs,
 * variables, processes and configuration, so a database on the same machine is never found.
 */
public final class FakeContainer implements PodShell {
    public static final Pod POD = new PodBuilder()
            .withNewMetadata()
            .withName("db-0")
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withName("db")
            .withImage("db:1")
            .endContainer()
            .endSpec()
            .build();

    /** JUnit would warn of each link to a tool as it removes the folder. */
    private static final Logger CLEAN_UP = Logger.getLogger("org.junit.jupiter.engine.extension");

    static {
        CLEAN_UP.setLevel(Level.SEVERE);
    }

    public final Path root;
    public final Map<String, String> env = new HashMap<>();

    private final Map<String, String> replacements = new HashMap<>();

    public FakeContainer(Path root) {
        assumeTrue(OS.LINUX.isCurrentOs(), "the scripts need Linux's /proc");
        this.root = root;
        env.put("PATH", root + "/bin");
        env.put("ROOT", root.toString());
        for (String tool : List.of(
                "sh", "awk", "cat", "df", "dirname", "env", "grep", "head", "readlink", "rm", "sed", "sleep", "tr")) {
            Optional<Path> found = onThisMachine(tool).findFirst();
            assumeTrue(found.isPresent(), "needs " + tool);
            link(tool, found.get());
        }
        Stream.of("/proc/[0-9]", "/proc/uptime", "/dev/shm", "/usr/local/etc/redis", "/opt/bitnami")
                .forEach(path -> replace(path, root + path));
        replace(" /etc/redis", " " + root + "/etc/redis");
    }

    public static Stream<Path> onThisMachine(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program).toAbsolutePath())
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path));
    }

    public ComponentState state() {
        return new ComponentState(
                new Kubernetes(null, this), null, "db", null, null, null, null, null, null, null, null);
    }

    /** Changes a path or an address in every script that is run. */
    public void replace(String text, String by) {
        replacements.put(text, by);
    }

    /** Each character is one byte, so that a test can write what is not UTF-8. */
    public Path write(String path, String text) {
        return io(() -> Files.writeString(place(path), text, ISO_8859_1));
    }

    public String read(String path) {
        return Files.exists(root.resolve(path)) ? io(() -> Files.readString(root.resolve(path))) : "";
    }

    public Path install(String program, String script) {
        Path file = write("bin/" + program, "#!" + root + "/bin/sh\n" + script);
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file;
    }

    public void link(String program, Path to) {
        io(() -> Files.createSymbolicLink(place("bin/" + program), to));
    }

    /** Lists a process, whose working folder is proc/PID/cwd. */
    public void process(int pid, List<String> command, String... variables) {
        write("proc/" + pid + "/comm", command.get(0).replaceAll(".*/", "") + "\n");
        write("proc/" + pid + "/cmdline", String.join("\0", command) + "\0");
        write("proc/" + pid + "/environ", String.join("\0", variables) + "\0");
    }

    /** As in a pod, standard input stays open. */
    @Override
    public Result run(Pod pod, String container, List<String> command, String input, Duration limit) {
        // cat ends only when every process that the script began has ended.
        List<String> words = Stream.concat(
                        Stream.of(root + "/bin/sh", "-c", "{ \"$@\" 3>&1 >out 2>err; echo $? >exit; } | cat", "sh"),
                        command.stream().map(this::confined))
                .toList();
        ProcessBuilder builder = new ProcessBuilder(words).directory(root.toFile());
        builder.environment().clear();
        builder.environment().putAll(env);
        return io(() -> {
            Process process = builder.start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(confined(input == null ? "" : input).getBytes(UTF_8));
                in.flush();
                assertThat(process.waitFor(limit.toSeconds(), TimeUnit.SECONDS))
                        .as("the script ended")
                        .isTrue();
                return new Result(Integer.parseInt(read("exit").strip()), read("out"), read("err"));
            } finally {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        });
    }

    private String confined(String script) {
        for (Map.Entry<String, String> each : replacements.entrySet()) {
            script = script.replace(each.getKey(), each.getValue());
        }
        return script;
    }

    private Path place(String path) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        return root.resolve(path);
    }

    private interface Io<T> {
        T run() throws IOException, InterruptedException;
    }

    private static <T> T io(Io<T> work) {
        try {
            return work.run();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }
}
