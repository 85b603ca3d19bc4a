package dev.dbops.engine.postgres;

import static dev.dbops.cluster.HazardCode.BLOCKS_WRITES;
import static dev.dbops.cluster.HazardCode.DATA_LOSS;
import static dev.dbops.cluster.HazardCode.NOT_REPLICATED;
import static dev.dbops.cluster.HazardCode.SLOW_PROMOTION;
import static dev.dbops.cluster.HazardCode.UNCHECKED;
import static java.util.function.Predicate.not;

import com.google.common.collect.Iterables;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Survey.Event;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds PostgreSQL's hazards: what blocks writes, what exists only on the primary, and what would slow a promotion.
 *
 * @param keptSlot whether Patroni or the operator recreates the named replication slot on a new primary
 */
public record PostgresSurvey(
        PostgresServer primary, List<PostgresServer> standbys, Predicate<String> keptSlot, String howToKeepASlot) {
    /** The transaction ID age at which PostgreSQL refuses new transactions: three million before wraparound. */
    private static final long WRAPAROUND = Integer.MAX_VALUE - 3_000_000L;

    private static final long WAL_SEGMENT_KIB = 16 * 1024;
    private static final long USUAL_CONFLICT_DELAY_MILLIS = 30_000;
    private static final Pattern STANDBY_COUNT = Pattern.compile("(?i)\\s*(?:any|first)?\\s*(\\d{1,4})\\s*\\(.*");

    /** Combines the states of the PostgreSQL servers, or returns empty if the primary is not among them. */
    public static Optional<PostgresSurvey> of(
            Component seen, List<PostgresServer> servers, Predicate<String> keptSlot, String howToKeepASlot) {
        for (PostgresServer server : servers) {
            if (seen.primary().map(Member::name).equals(Optional.of(server.name()))) {
                List<PostgresServer> standbys =
                        servers.stream().filter(not(server::equals)).toList();
                return Optional.of(new PostgresSurvey(server, standbys, keptSlot, howToKeepASlot));
            }
        }
        return Optional.empty();
    }

    public List<Hazard> hazards() {
        PostgresServer.State state = primary.state();
        if (state == null) {
            return List.of(UNCHECKED.blocking(
                    "could not log in to PostgreSQL in " + primary.name()
                            + ", so writes, replication slots and unlogged tables were not checked",
                    "give the container PGUSER and PGPASSWORD environment variables for a superuser"));
        }
        return Stream.of(blocks(state), onlyOnPrimary(state), slowPromotions())
                .flatMap(List::stream)
                .toList();
    }

    /** Returns the hazards that apply only when a particular member is restarted, promoted or rebuilt. */
    public List<MemberHazard> memberHazards() {
        List<MemberHazard> hazards = new ArrayList<>();
        for (PostgresServer server : Iterables.concat(List.of(primary), standbys)) {
            String name = server.name();
            nextStart(server).ifPresent(hazard -> hazards.add(new MemberHazard(name, Event.NEXT_START, hazard)));
            if (isReadOnly(server) && !isReadOnly(primary)) {
                String message = name + " has default_transaction_read_only on, and would take no writes as primary";
                hazards.add(new MemberHazard(
                        name, Event.PROMOTION, BLOCKS_WRITES.of(message, "turn that setting off on the standby")));
            }
            List<String> own = server.foreignFiles().stream()
                    .filter(file -> !primary.foreignFiles().contains(file))
                    .limit(3)
                    .toList();
            if (!own.isEmpty()) {
                Hazard loss = DATA_LOSS.of(
                        "the data directory of " + name + " also holds " + Names.list(own)
                                + ", which a rebuild would remove",
                        "move those files out of the data directory");
                hazards.add(new MemberHazard(name, Event.DISCARD, loss));
            }
        }
        return hazards;
    }

    private static boolean isReadOnly(PostgresServer server) {
        return server.state() != null && server.state().readOnly();
    }

    static Optional<Hazard> nextStart(PostgresServer server) {
        PostgresServer.State state = server.state();
        if (state != null && state.brokenAt() != null) {
            return Optional.of(BLOCKS_WRITES.of(
                    "PostgreSQL in " + server.name() + " could not start again, because of " + state.brokenAt(),
                    "fix that line; the view pg_file_settings says what is wrong with it"));
        }
        if (state != null && state.movedNext() != null) {
            return Optional.of(BLOCKS_WRITES.of(
                    server.name() + " would start with another " + state.movedNext()
                            + ", so its clients may not reach it",
                    "restore that setting; the view pg_file_settings shows where it is"));
        }
        if (state == null || !state.readOnlyNext() || state.readOnly()) {
            return Optional.empty();
        }
        String why = " would start with default_transaction_read_only on, which is in its files and not yet loaded";
        return Optional.of(BLOCKS_WRITES.of(server.name() + why, "remove that setting from the configuration files"));
    }

    /** Returns how many synchronous standbys each commit waits for, according to synchronous_standby_names. */
    public int synchronousStandbysNeeded() {
        PostgresServer.State state = primary.state();
        return standbysNeeded(state == null || state.inRecovery() ? "" : state.standbyNames());
    }

    static int standbysNeeded(String names) {
        Matcher count = STANDBY_COUNT.matcher(names);
        return count.matches() ? Integer.parseInt(count.group(1)) : names.isBlank() ? 0 : 1;
    }

    public Optional<String> writesAwait() {
        return Optional.ofNullable(primary.state())
                .filter(state -> state.synchronousStandbys() < synchronousStandbysNeeded())
                .map(state -> "commits on " + primary.name()
                        + " wait for a synchronous standby (synchronous_standby_names is " + state.standbyNames()
                        + ")");
    }

    /** Returns the problems that block writes on the primary. A Patroni standby cluster's leader is in recovery, so being read-only is normal for it. */
    private List<Hazard> blocks(PostgresServer.State state) {
        List<Hazard> hazards = new ArrayList<>();
        if (state.readOnly() && !state.inRecovery()) {
            hazards.add(BLOCKS_WRITES.of(
                    primary.name() + " has default_transaction_read_only on", "turn that setting off"));
        }
        if (state.fenced()) {
            hazards.add(HazardCode.OUTAGE.of(
                    primary.name() + " is fenced by dbops migrate, and takes no writes",
                    "use the other cluster of that migration"));
        }
        if (state.oldestTransaction() > WRAPAROUND) {
            hazards.add(BLOCKS_WRITES.of(
                    primary.name() + " refuses transactions to prevent transaction ID wraparound",
                    "run VACUUM in its oldest database"));
        }
        if (primary.freeKib().orElse(Long.MAX_VALUE) < WAL_SEGMENT_KIB) {
            hazards.add(
                    BLOCKS_WRITES.of("the WAL volume of " + primary.name() + " is full", "grow it with dbops expand"));
        }
        return hazards;
    }

    private List<Hazard> onlyOnPrimary(PostgresServer.State state) {
        List<Hazard> hazards = new ArrayList<>();
        for (PostgresServer.Slot slot : state.slots()) {
            if (slot.name().startsWith("dbops_migrate_")) {
                if (!standbys.isEmpty()) {
                    hazards.add(NOT_REPLICATED.blocking(
                            "a switchover would end the migration or the way back that dbops describe shows, because its slots exist only on "
                                    + primary.name(),
                            "first let the migration end, and run dbops migrate --finish"));
                }
            } else if (!keptSlot.test(slot.name())
                    && anyStandby(standby -> !standby.slots().contains(slot))) {
                String message = "the " + slot.type() + " replication slot " + slot.name() + " exists only on "
                        + primary.name() + ", and its consumer will lose its position";
                hazards.add(
                        slot.type().equals("logical")
                                ? NOT_REPLICATED.blocking(message, howToKeepASlot)
                                : NOT_REPLICATED.of(message, howToKeepASlot));
            }
        }
        List<String> altered = state.altered().entrySet().stream()
                .filter(setting -> anyStandby(
                        standby -> !setting.getValue().equals(standby.altered().get(setting.getKey()))))
                .map(Map.Entry::getKey)
                .toList();
        if (!altered.isEmpty()) {
            hazards.add(NOT_REPLICATED.of(
                    "ALTER SYSTEM has set " + Names.list(altered) + " on " + primary.name()
                            + " but not on every standby",
                    "run ALTER SYSTEM RESET on the primary, and set the value with dbops reconfigure instead"));
        }
        if (anyStandby(standby -> admitsFewer(standby.hba(), state.hba()))) {
            hazards.add(NOT_REPLICATED.blocking(
                    "a standby's pg_hba.conf would turn away clients that " + primary.name() + " admits",
                    "give every member the same rules; the view pg_hba_file_rules lists them"));
        }
        if (!primary.unlogged().isEmpty() && !standbys.isEmpty()) {
            hazards.add(NOT_REPLICATED.blocking(
                    "unlogged tables, such as "
                            + Names.list(primary.unlogged().stream().limit(3).toList())
                            + ", will be empty on a new primary",
                    "use ALTER TABLE ... SET LOGGED, or TRUNCATE if their rows do not matter"));
        }
        if (!primary.everyDatabaseAsked() && !standbys.isEmpty()) {
            hazards.add(NOT_REPLICATED.blocking(
                    "a database of " + primary.name()
                            + " could not be checked for unlogged tables, which would be empty on a new primary",
                    "let the superuser connect to every database"));
        }
        return hazards;
    }

    private static boolean admitsFewer(List<PostgresServer.HbaRule> standby, List<PostgresServer.HbaRule> primary) {
        return primary.stream().anyMatch(rule -> !rule.rejects() && !standby.contains(rule))
                || standby.stream().anyMatch(rule -> rule.rejects() && !primary.contains(rule));
    }

    private List<Hazard> slowPromotions() {
        List<Hazard> hazards = new ArrayList<>();
        for (PostgresServer standby : standbys) {
            Map<String, Long> delays =
                    standby.state() == null ? Map.of() : standby.state().delays();
            long conflicts = delays.getOrDefault("max_standby_streaming_delay", 0L);
            if (conflicts < 0 || conflicts > USUAL_CONFLICT_DELAY_MILLIS) {
                hazards.add(SLOW_PROMOTION.of(
                        "a query on " + standby.name() + " may hold up its replay, and so its promotion, "
                                + (conflicts < 0 ? "for ever" : "for " + Durations.format(Duration.ofMillis(conflicts)))
                                + " (max_standby_streaming_delay)",
                        "end long queries on that standby before a switchover"));
            }
            if (delays.getOrDefault("recovery_min_apply_delay", 0L) > 0) {
                hazards.add(SLOW_PROMOTION.of(
                        standby.name() + " is a delayed standby (recovery_min_apply_delay)",
                        "name another standby with --candidate"));
            }
        }
        return hazards;
    }

    private boolean anyStandby(Predicate<PostgresServer.State> test) {
        return standbys.stream()
                .flatMap(standby -> Stream.ofNullable(standby.state()))
                .anyMatch(test);
    }
}
