package dev.dbops.starter.manifest;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.command.OptionFlags;
import dev.dbops.starter.view.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Validates every manifest, then applies them in order, and stops at the first that does not succeed. */
@Command(
        description = "Applies KubeBlocks OpsRequest and Hazelcast ManagementCenter manifests, in order.",
        footer = {"", "Example:", "  dbops apply -f switchover.yaml -n shop"})
public final class ApplyCommand extends ManifestCommand {
    @Option(
            names = "--dry-run",
            order = 22,
            description = "Prints each plan against the current state, and changes nothing.")
    private boolean dryRun;

    @Option(
            names = "--detach",
            order = 23,
            description = "Queues every operation and exits, without waiting for one to succeed before the next.")
    private boolean detach;

    @Option(
            names = {"-y", "--yes"},
            order = 24,
            description = "Skips the confirmation prompt, which appears only on a terminal.")
    private boolean yes;

    @Mixin
    private OptionFlags flags;

    public ApplyCommand(List<ManifestKind> kinds) {
        super(kinds);
    }

    @Override
    protected Exit run() {
        Manifests manifests = read(flags.options());
        List<String> problems = manifests.problems().isEmpty() ? manifests.clashes() : manifests.problems();
        if (!problems.isEmpty()) {
            return refuse(problems);
        }
        List<Task> tasks = new ArrayList<>();
        for (Manifests.Entry entry : manifests.entries()) {
            entry.manifest().notes().forEach(note -> notes().println(Text.plain(entry.metadata() + ": " + note)));
            tasks.addAll(entry.manifest().tasks());
        }
        List<Object> results = new ArrayList<>();
        for (int done = 0; done < tasks.size(); done++) {
            Task task = tasks.get(done);
            notes().println(task.id() + ": " + task.summary());
            Task.Outcome outcome = attempt(task, done > 0);
            results.add(outcome.document());
            if (outcome.exit() != Exit.OK) {
                print(Map.of("items", results), () -> "");
                List<String> rest = tasks.stream().skip(done + 1L).map(Task::id).toList();
                printError(task.id() + ": " + outcome.message()
                        + (rest.isEmpty() ? "" : "; not run: " + Names.list(rest)));
                // Exit code 2 (refused) means that nothing changed, so report a failure instead if earlier operations
                // of this apply have already run.
                return outcome.exit() == Exit.REFUSED && done > 0 && !dryRun ? Exit.FAILED : outcome.exit();
            }
        }
        print(Map.of("items", results), () -> "");
        return Exit.OK;
    }

    /** Runs one action of a manifest. If earlier actions have run, returns a refusal instead of throwing it, so that their results are still printed. */
    private Task.Outcome attempt(Task task, boolean afterOthers) {
        try {
            boolean asks = environment().terminal() && !yes;
            return task.run(
                    new Task.Session(temporal(), dryRun, detach, asks, notes(), this::confirm, this::followSubmitted));
        } catch (Refusal refusal) {
            if (!afterOthers) {
                throw refusal;
            }
            String message = String.valueOf(refusal.getMessage());
            return new Task.Outcome(Exit.REFUSED, Map.of("error", message), message);
        }
    }
}
