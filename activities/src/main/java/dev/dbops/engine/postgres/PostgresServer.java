package dev.dbops.engine.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Faults;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Site;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One server's answer to survey.sh.
 *
 * @param state null where the container has no login that works
 */
public record PostgresServer(
        String name,
        List<String> directories,
        OptionalLong freeKib,
        @Nullable State state,
        List<String> unlogged) {
    /** Shell text that finds the server, and defines the function sql. */
    public static final String FIND = Scripts.read(PostgresServer.class, "server.sh");

    private static final String SURVEY = Scripts.read(PostgresServer.class, "survey.sh");
    private static final Duration LIMIT = Duration.ofMinutes(1);

    /**
     * What SQL tells.
     *
     * @param altered digests of the values that ALTER SYSTEM has set
     * @param delays in milliseconds
     */
    public record State(
            boolean inRecovery,
            boolean readOnly,
            long oldestTransaction,
            String standbyNames,
            int synchronousStandbys,
            List<Slot> slots,
            Map<String, String> altered,
            Map<String, Long> delays) {}

    /** A replication slot, logical or physical. */
    public record Slot(String name, String type) {}

    public static PostgresServer ask(Site site, Pod pod, String container) {
        return parse(
                Pods.name(pod),
                Scripts.run(site, pod, container, "survey", FIND + SURVEY, LIMIT)
                        .output());
    }

    /** A shutdown makes a checkpoint of its own, which is short if little has changed since this one. */
    public static void checkpoint(Site site, Pod pod, String container) {
        try {
            Scripts.run(site, pod, container, "checkpoint", FIND + "sql_limit=2min sql postgres -c checkpoint", LIMIT.multipliedBy(2));
        } catch (RuntimeException fault) {
            Faults.rethrowUnlessAnswer(fault);
        }
    }

    static PostgresServer parse(String name, String output) {
        Function<String, List<String>> lines = title -> output.lines()
                .filter(line -> line.startsWith(title + " "))
                .map(line -> line.substring(title.length() + 1))
                .toList();
        try {
            return new PostgresServer(
                    name,
                    lines.apply("directory"),
                    lines.apply("free").stream()
                            .filter(free -> free.matches("\\d{1,18}"))
                            .mapToLong(Long::parseLong)
                            .findFirst(),
                    lines.apply("state").isEmpty()
                            ? null
                            : Payloads.json().readValue(lines.apply("state").get(0), State.class),
                    lines.apply("unlogged"));
        } catch (JsonProcessingException unexpected) {
            throw new IllegalStateException("psql in " + name + " did not answer with JSON");
        }
    }
}
