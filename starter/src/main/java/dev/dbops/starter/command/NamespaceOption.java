package dev.dbops.starter.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The -n option, with the same default as kubectl. */
public final class NamespaceOption {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            order = 20,
            description = "The Kubernetes namespace (default: that of the current kubeconfig context, else 'default').")
    private @Nullable String namespace;

    public Optional<String> given() {
        return Optional.ofNullable(namespace).map(Names::requireNamespace);
    }

    public String resolve(Environment environment) {
        return given().or(() -> ofContext(environment.variables())).orElse("default");
    }

    /** Returns the namespace of the current kubeconfig context. If KUBECONFIG lists several files, the first that sets a value wins. */
    static Optional<String> ofContext(Map<String, String> variables) {
        String paths = variables.getOrDefault("KUBECONFIG", "");
        String home = variables.getOrDefault("HOME", System.getProperty("user.home"));
        Stream<Path> candidates = paths.isEmpty()
                ? Stream.of(Path.of(home, ".kube", "config"))
                : Stream.of(paths.split(File.pathSeparator)).map(Path::of);
        List<JsonNode> files = candidates
                .filter(Files::isRegularFile)
                .map(NamespaceOption::read)
                .toList();
        String current = files.stream()
                .map(file -> file.path("current-context").asText(""))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("");
        return files.stream()
                .flatMap(file -> file.path("contexts").valueStream())
                .filter(context -> context.path("name").asText().equals(current))
                .findFirst()
                .map(context -> context.at("/context/namespace").asText(""))
                .filter(name -> !name.isEmpty());
    }

    /** Parses a kubeconfig, and refuses an unreadable one: falling back to the "default" namespace could target the wrong database. */
    private static JsonNode read(Path kubeconfig) {
        try {
            return new YAMLMapper().readTree(kubeconfig.toFile());
        } catch (IOException unreadable) {
            throw new Refusal("cannot read the default namespace from " + kubeconfig
                    + "; fix that kubeconfig, or give the namespace with -n");
        }
    }
}
