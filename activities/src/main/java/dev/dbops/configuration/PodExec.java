package dev.dbops.configuration;

import dev.dbops.component.ComponentState;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One member's database container, and the files that its pod has. */
public record PodExec(
        ComponentState state, Pod pod, String container, List<MountedFile> files, Supplier<StartCommand> startup) {
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final Duration RELOAD_LIMIT = Duration.ofMinutes(1);

    /** /dev/shm is memory, and can be written where the root file system cannot. Each file is one line of input. */
    private static final String DRAFTS = """
            drafts=$(mktemp -d /dev/shm/dbops.XXXXXX 2>/dev/null || mktemp -d) || exit
            trap 'rm -rf "$drafts"' EXIT
            while IFS= read -r path && [ -n "$path" ] && IFS= read -r text; do
              mkdir -p "$drafts${path%/*}" && printf %b "$text" >"$drafts$path" || exit
            done
            """;

    public String name() {
        return Pods.name(pod);
    }

    public String script(String script, List<String> arguments) {
        return script(script, arguments, null);
    }

    /** The arguments are the script's $1, $2, ... and so stay text. Anything secret goes in the input. */
    public String script(String script, List<String> arguments, @Nullable String input) {
        List<String> command = Stream.concat(Stream.of("sh", "-c", script, "sh"), arguments.stream())
                .toList();
        PodShell.Result result = state.shell().run(pod, container, command, input, LIMIT);
        if (!result.succeeded()) {
            throw new IllegalStateException("in " + name() + ": " + lastWords(result.errors()));
        }
        return result.output();
    }

    /** Runs a script that finds each file's new text at "$drafts" followed by its {@link #path}, until the script ends. */
    public String withDrafts(List<FileDiff> drafts, String script, List<String> arguments) {
        Map<String, String> texts = new LinkedHashMap<>();
        drafts.forEach(
                file -> texts.put(path(file.ref()).orElse("/" + file.ref().name()), file.after()));
        return withFiles(texts, script, arguments);
    }

    /** The same for any texts, by absolute path. The script gets no further input. */
    public String withFiles(Map<String, String> texts, String script, List<String> arguments) {
        StringBuilder input = new StringBuilder();
        texts.forEach((path, text) -> input.append(path)
                .append('\n')
                .append(text.replace("\\", "\\\\").replace("\n", "\\n"))
                .append('\n'));
        return script(DRAFTS + script, arguments, input + "\n");
    }

    /** How a person runs a command here, up to that command. */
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
                    + lastWords(result.output() + "\n" + result.errors())
                    + Failures.NEXT + "to see what it prints, run the profile's reload command with '" + kubectlExec()
                    + " ...'");
        }
    }

    /** The file as this member has it now; empty where it cannot be looked at. */
    public Optional<String> file(FileRef ref) {
        MountedFile file = mounted(ref).orElse(null);
        if (file == null || file.container() == null) {
            return Optional.empty();
        }
        PodShell.Result result = state.shell().run(pod, file.container(), List.of("cat", file.path()));
        if (!result.succeeded() && !result.foundNoProgram()) {
            throw new IllegalStateException("in " + name() + ": " + lastWords(result.errors()));
        }
        return result.succeeded() ? Optional.of(result.output()) : Optional.empty();
    }

    public Optional<String> path(FileRef ref) {
        return mounted(ref).map(MountedFile::path);
    }

    public boolean mayHaveVariable(String name) {
        return template()
                .filter(spec -> !spec.getEnvFrom().isEmpty()
                        || spec.getEnv().stream().anyMatch(env -> env.getName().equals(name)))
                .isPresent();
    }

    private Optional<Container> template() {
        return state.podSpec().getContainers().stream()
                .filter(spec -> spec.getName().equals(container))
                .findFirst();
    }

    private Optional<MountedFile> mounted(FileRef ref) {
        return files.stream().filter(file -> file.ref().equals(ref)).findFirst();
    }

    private static String lastWords(String output) {
        return Redactor.errors(output).orElseGet(() -> Redactor.quote(output));
    }
}
