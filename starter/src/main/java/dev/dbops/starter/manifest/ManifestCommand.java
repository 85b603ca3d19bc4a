package dev.dbops.starter.manifest;

import dev.dbops.operation.Options;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.command.NamespaceOption;
import dev.dbops.starter.command.Verb;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Base class of {@code apply} and {@code validate}: reads the files and reports their errors. */
abstract class ManifestCommand extends Verb {
    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            order = 10,
            description = "A YAML or JSON file, a folder of them, or - for standard input. Repeatable.")
    private List<String> sources = new ArrayList<>();

    @Mixin
    private NamespaceOption namespace;

    private final List<ManifestKind> kinds;

    ManifestCommand(List<ManifestKind> kinds) {
        this.kinds = kinds;
    }

    final Manifests read(Options options) {
        var defaults =
                new Manifests.Defaults(kinds, namespace.given(), () -> namespace.resolve(environment()), options);
        return Manifests.read(sources, environment().in(), defaults);
    }

    final Exit refuse(List<String> problems) {
        print(Map.of("error", String.join("\n", problems)), () -> "");
        problems.forEach(this::printError);
        return Exit.REFUSED;
    }
}
