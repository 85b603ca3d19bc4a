package dev.dbops.e2e.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Installed;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the commands in the console blocks of docs/tutorial.md, and compares their output with the page's. */
class TutorialTest {
    private static final Pattern COMMAND_AND_OUTPUT = Pattern.compile("(?m)^\\$ (.+)\\n((?:(?!\\$ |```).*\\n)*)");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

    /** The lines that do not depend on timing, ids or the machine. */
    private static final Pattern STABLE =
            Pattern.compile(".* created|.* condition met|.*: healthy|  1\\. .*|Result: .*");

    @Test
    void theTutorialMovesThePrimaryAndUndoesThat() throws IOException {
        try (Lab lab = Lab.withOwnTaskQueue();
                Installed unused = new Installed(lab)) {
            String page = Files.readString(Shell.ROOT.resolve("docs/tutorial.md"))
                    .replace("docs-demo", lab.namespace)
                    .replace("first-switchover", "first-" + lab.namespace)
                    .replace("examples/", Shell.ROOT.resolve("examples") + "/")
                    .replace("e2e/clusters", Shell.ROOT.resolve("e2e/clusters").toString());

            List<String> primaries = new ArrayList<>();
            for (var match : COMMAND_AND_OUTPUT.matcher(page).results().toList()) {
                String command = match.group(1);
                String shown = match.group(2);

                String printed = run(lab, command);
                assertThat(printed.lines().toList())
                        .as(command)
                        .containsAll(
                                shown.lines().filter(STABLE.asMatchPredicate()).toList());
                if (command.startsWith("kubectl rollout status")) {
                    // A reader is slower than this test, so the replicas are streaming by then.
                    Shell.eventually(
                            () -> assertThat(lab.dbops("describe", "pg").out()).contains("): healthy"));
                } else if (command.startsWith("kubectl get pods")) {
                    assertThat(labelledMaster(printed)).isEqualTo(labelledMaster(shown));
                    primaries.addAll(labelledMaster(printed));
                } else if (command.startsWith("./dbops list")) {
                    assertThat(printed).contains("first-" + lab.namespace, "trying dbops");
                }
            }
            assertThat(primaries).containsExactly("pg-0", "pg-1", "pg-0");
        }
    }

    /** Fails unless the command exits with 0. */
    private static String run(Lab lab, String command) {
        List<String> words = WORD.matcher(command)
                .results()
                .map(word -> word.group(1) == null ? word.group() : word.group(1))
                .toList();
        String[] arguments = words.subList(1, words.size()).toArray(String[]::new);
        return switch (words.get(0)) {
            case "kubectl" -> lab.kubectl(arguments);
            case "./dbops" -> lab.byId(arguments).expect(0).out();
            default -> throw new AssertionError("neither kubectl nor ./dbops: " + command);
        };
    }

    private static List<String> labelledMaster(String pods) {
        return pods.lines()
                .filter(row -> row.endsWith(" master"))
                .map(row -> row.substring(0, row.indexOf(' ')))
                .toList();
    }
}
