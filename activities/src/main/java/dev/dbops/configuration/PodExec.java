package dev.dbops.configuration;

import dev.dbops.component.ComponentState;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs commands in one member's database container, and reads its mounted files. */
public record PodExec(
        ComponentState state, Pod pod, String container, List<MountedFile> files, Supplier<StartCommand> startup) {
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final Duration RELOAD_LIMIT = Duration.ofMinutes(1);

    /** A shell prelude that copies files from stdin to /dev/shm, which is in memory and writable even with a read-only root file system. */
    private static final String DRAFTS = """
            drafts=$(mktemp -d /dev/shm/dbops.XXXXXX 2>/dev/null || mktemp -d) || exit
            trap 'rm -rf "$drafts"' EXIT
            while IFS= read -r path && [ -n "$path" ] && IFS= read -r text; do
              mkdir -p "$drafts${path%/*}" && printf %b "$text" >"$drafts$path" || exit
            done
            """;

    /** Creates a PodExec that only runs commands, and knows nothing of the container's mounted files or start command. */
    public PodExec(ComponentState state, Pod pod, String container) {
        this(state, pod, container, List.of(), () -> new StartCommand(List.of()));
    }

    public String name() {
        return Pods.name(pod);
    }

    public String script(String script, List<String> arguments) {
        return script(script, arguments, null);
    }

    /** Runs a shell script in the container. The arguments become $1, $2, ... and are never parsed as code. Pass secrets in {@code input}. */
    public String script(String script, List<String> arguments, @Nullable String input) {
        List<String> command = Stream.concat(Stream.of("sh", "-c", script, "sh"), arguments.stream())
                .toList();
        PodShell.Result result = state.shell().run(pod, container, command, input, LIMIT);
        if (!result.succeeded()) {
            throw new IllegalStateException("in " + name() + ": " + redacted(result.errors()));
        }
        return result.output();
    }

    /** Runs a script after writing {@code texts} to temporary files. The text with the key /etc/my.cnf is written to $drafts/etc/my.cnf. */
    public String withFiles(Map<String, String> texts, String script, List<String> arguments) {
        StringBuilder input = new StringBuilder();
        texts.forEach((path, text) ->
                input.append(path + "\n" + text.replace("\\", "\\\\").replace("\n", "\\n") + "\n"));
        return script(DRAFTS + script, arguments, input + "\n");
    }

    /** Returns "kubectl exec ... --" for this container, for use in messages. */
    public String kubectlExec() {
        return "kubectl exec -n " + state.namespace() + " " + name() + " -c " + container + " --";
    }

    public boolean hasShell() {
        return state.shell().run(pod, container, List.of("sh", "-c", "true")).succeeded();
    }

    public void runReloadCommand(List<String> command) {
        PodShell.Result result = state.shell().run(pod, container, command, null, RELOAD_LIMIT);
        if (!result.succeeded()) {
            throw new PermanentFailure("on " + name() + ", the reload command exited with " + result.exitCode() + ": "
                    + redacted(result.output() + "\n" + result.errors())
                    + Failures.NEXT
                    + "to see what it prints, run the reload command from the dbops.dev/profile annotation with '"
                    + kubectlExec()
                    + " ...'");
        }
    }

    /** Returns the text of a mounted file as this pod now sees it, or empty if the file cannot be read in the pod. */
    public Optional<String> file(FileRef ref) {
        MountedFile file = MountedFile.find(files, ref).orElse(null);
        if (file == null || file.container() == null) {
            return Optional.empty();
        }
        PodShell.Result result = state.shell().run(pod, file.container(), List.of("cat", file.path()));
        if (!result.succeeded() && !result.foundNoProgram()) {
            throw new IllegalStateException("in " + name() + ": " + redacted(result.errors()));
        }
        return result.succeeded() ? Optional.of(result.output()) : Optional.empty();
    }

    public Optional<String> path(FileRef ref) {
        return MountedFile.find(files, ref).map(MountedFile::path);
    }

    public boolean mayHaveVariable(String name) {
        return state.podSpec().getContainers().stream()
                .filter(spec -> spec.getName().equals(container))
                .anyMatch(spec -> !spec.getEnvFrom().isEmpty()
                        || spec.getEnv().stream().anyMatch(env -> env.getName().equals(name)));
    }

    private static String redacted(String output) {
        return Redactor.errors(output).orElseGet(() -> Redactor.quote(output));
    }
}
