package dev.dbops.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.starter.Main;
import dev.dbops.starter.command.Environment;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What was confirmed at the prompt is what runs. */
class ConfirmedPlanTest extends SimulatedTest {
    private final StringWriter out = new StringWriter();

    @Test
    void aFailoverWhileThePromptIsOpenIsAskedAboutAgain() {
        namespace.create(Manifests.cluster("db", 3));

        int exit = restart(
                () -> {
                    namespace.promote("db-2");
                    return "y";
                },
                () -> "n");

        assertThat(exit).as("%s", out).isEqualTo(2);
        assertThat(out.toString())
                .containsSubsequence("over from db-0", "Go ahead?", "has changed", "over from db-2", "Go ahead?");
        assertThat(changes()).isEmpty();
    }

    @Test
    void theNewPlanRunsOnceItIsConfirmed() {
        namespace.create(Manifests.cluster("db", 3));

        int exit = restart(
                () -> {
                    namespace.promote("db-2");
                    return "y";
                },
                () -> "y");

        assertThat(exit).as("%s", out).isZero();
        assertThat(namespace.chronicle().departed()).containsExactly("db-1", "db-0", "db-2");
    }

    /** Each answer is typed only when it is asked for. */
    private int restart(Supplier<String> first, Supplier<String> second) {
        Iterator<Supplier<String>> answers = List.of(first, second).iterator();
        InputStream keyboard = new InputStream() {
            @Override
            public int read() {
                return -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                byte[] line = (answers.next().get() + "\n").getBytes(UTF_8);
                System.arraycopy(line, 0, into, offset, line.length);
                return line.length;
            }
        };
        PrintWriter screen = new PrintWriter(out);
        return Main.run(
                new Environment(
                        keyboard,
                        screen,
                        screen,
                        true,
                        Map.of("KUBECONFIG", "no-kubeconfig"),
                        SANDBOX.temporal()::client),
                "restart",
                "db",
                "-n",
                namespace.name());
    }
}
