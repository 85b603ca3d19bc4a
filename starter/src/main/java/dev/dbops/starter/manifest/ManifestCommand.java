package dev.dbops.starter.manifest;

import dev.dbops.operation.Options;
import dev.dbops.starter.Exit;
import dev.dbops.starter.NamespaceOption;
import dev.dbops.starter.Verb;
import dev.dbops.starter.view.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What apply and validate share: the files, and how their faults are told. */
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

    final Manifests read(Options options) {
        return Manifests.read(
                sources,
                environment().in(),
                new Manifests.Defaults(namespace.given(), () -> namespace.resolve(environment()), options));
    }

    final Exit refuse(List<String> problems) {
        print(Map.of("error", String.join("\n", problems)), () -> "");
        problems.forEach(this::complain);
        return Exit.REFUSED;
    }

    final void complain(String problem) {
        environment().err().println("dbops: " + Text.plain(problem));
    }
}
