package dev.dbops.starter.command;

import dev.dbops.failure.Refusal;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The -n and -A options, which exclude each other. */
public final class NamespacesOption {
    @Mixin
    private NamespaceOption namespace;

    @Option(
            names = {"-A", "--all-namespaces"},
            order = 20,
            description = "Searches all namespaces.")
    private boolean everywhere;

    public Optional<String> given() {
        if (everywhere && namespace.given().isPresent()) {
            throw new Refusal("give either -n or -A, not both");
        }
        return namespace.given();
    }

    /** Returns the namespace to search, or empty for all namespaces (-A). */
    public Optional<String> resolve(Environment environment) {
        return given().or(() -> everywhere ? Optional.empty() : Optional.of(namespace.resolve(environment)));
    }
}
