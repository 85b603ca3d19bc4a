package dev.dbops.starter.manifest;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.dbops.operation.Options;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.view.Text;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
        description = "Validates manifests offline, and prints what each would do.",
        footer = {"", "Example:", "  dbops validate -f examples/management-center.yaml"})
public final class ValidateCommand extends ManifestCommand {
    /** One validated manifest, as -o json prints it. */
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
            String effects = String.join("; ", Iterables.concat(actions, notes));
            return Text.plain(kind + " " + namespace + "/" + name + ": " + effects);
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
        print(Map.of("items", items), () -> String.join("\n", Lists.transform(items, Item::line)));
        manifests.clashes().forEach(clash -> printError("warning: " + clash + "; they cannot be applied together"));
        return Exit.OK;
    }
}
