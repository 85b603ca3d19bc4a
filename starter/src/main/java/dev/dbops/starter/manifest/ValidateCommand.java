package dev.dbops.starter.manifest;

import dev.dbops.operation.Options;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.view.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        description = "Validates manifests offline, and prints what each would do.",
        footer = {"", "Example:", "  dbops validate -f examples/management-center.yaml"})
public final class ValidateCommand extends ManifestCommand {
    /** One document in the JSON output. */
    record Item(String kind, String namespace, String name, List<String> actions, List<String> notes) {
        static Item of(Manifests.Entry entry) {
            return new Item(
                    entry.kind(),
                    entry.metadata().namespace(),
                    entry.metadata().name(),
                    entry.manifest().tasks().stream().map(Task::summary).toList(),
                    entry.manifest().notes());
        }

        String line() {
            return Text.plain(kind + " " + namespace + "/" + name + ": "
                    + String.join(
                            "; ",
                            Stream.concat(actions.stream(), notes.stream()).toList()));
        }
    }

    public ValidateCommand(List<ManifestKind> kinds) {
        super(kinds);
    }

    @Override
    protected Exit run() {
        Manifests manifests = read(Options.DEFAULT);
        if (!manifests.problems().isEmpty()) {
            return refuse(manifests.problems());
        }
        List<Item> items = manifests.entries().stream().map(Item::of).toList();
        print(
                Map.of("items", items),
                () -> String.join("\n", items.stream().map(Item::line).toList()));
        manifests.clashes().forEach(clash -> printError("warning: " + clash + "; they cannot be applied together"));
        return Exit.OK;
    }
}
