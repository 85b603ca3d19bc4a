package dev.dbops.starter.command;

import dev.dbops.failure.Refusal;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** -n or -A. */
public final class NamespacesOption {
    @Mixin
    private NamespaceOption namespace;

    @Option(
            names = {"-A", "--all-namespaces"},
            order = 20,
            description = "In every namespace.")
    private boolean everywhere;

    public Optional<String> given() {
        if (everywhere && namespace.given().isPresent()) {
            throw new Refusal("give either -n or -A");
        }
        return namespace.given();
    }

    /** Empty for all. */
    public Optional<String> resolve(Environment environment) {
        return given().or(() -> everywhere ? Optional.empty() : Optional.of(namespace.resolve(environment)));
    }
}
