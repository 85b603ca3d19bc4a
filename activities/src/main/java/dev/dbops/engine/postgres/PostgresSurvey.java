package dev.dbops.engine.postgres;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Survey;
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
 * PostgreSQL's own answers to three questions: what stops it taking writes, what only the primary has, and what makes a
 * standby slow to promote.
 *
 * @param keptSlot whether whoever manages the cluster makes a slot of this name again on a new primary
 */
public record PostgresSurvey(
        PostgresServer primary, List<PostgresServer> standbys, Predicate<String> keptSlot, String howToKeepASlot) {
    /** PostgreSQL refuses new transactions three million short of wrapping around. */
    private static final long WRAPAROUND = Integer.MAX_VALUE - 3_000_000L;

    private static final long WAL_SEGMENT_KIB = 16 * 1024;
    private static final long USUAL_CONFLICT_DELAY_MILLIS = 30_000;
    private static final Pattern STANDBY_COUNT = Pattern.compile("(?i)\\s*(?:any|first)?\\s*(\\d{1,4})\\s*\\(.*");

    /** Empty unless the primary is among the servers. */
    public static Optional<PostgresSurvey> of(
            Component seen, List<PostgresServer> servers, Predicate<String> keptSlot, String howToKeepASlot) {
        return seen.primary()
                .flatMap(primary -> servers.stream()
                        .filter(server -> server.name().equals(primary.name()))
                        .findFirst())
                .map(primary -> new PostgresSurvey(
                        primary,
                        servers.stream().filter(other -> !other.equals(primary)).toList(),
                        keptSlot,
                        howToKeepASlot));
    }

    public List<Hazard> hazards() {
        PostgresServer.State state = primary.state();
        if (state == null) {
            return List.of(HazardCode.UNCHECKED.blocking(
                    "could not log in to PostgreSQL in " + primary.name()
                            + ", so writes, replication slots and unlogged tables were not checked",
                    "give the container PGUSER and PGPASSWORD"));
        }
        return Stream.of(blocks(state), onlyOnPrimary(state), slowPromotions())
                .flatMap(List::stream)
                .toList();
    }

    /** What each server's next start would meet, and what a rebuild of a standby would remove beside its data. */
    public List<Survey.MemberHazard> memberHazards() {
        List<Survey.MemberHazard> hazards = new ArrayList<>();
        for (PostgresServer server :
                Stream.concat(Stream.of(primary), standbys.stream()).toList()) {
            nextStart(server)
                    .ifPresent(hazard ->
                            hazards.add(new Survey.MemberHazard(server.name(), Survey.Event.NEXT_START, hazard)));
            if (isReadOnly(server) && !isReadOnly(primary)) {
                hazards.add(new Survey.MemberHazard(
                        server.name(),
                        Survey.Event.PROMOTION,
                        HazardCode.BLOCKS_WRITES.of(
                                server.name()
                                        + " has default_transaction_read_only on, and would take no writes as primary",
                                "turn it off there")));
            }
            List<String> own = server.foreignFiles().stream()
                    .filter(name -> !primary.foreignFiles().contains(name))
                    .limit(3)
                    .toList();
            if (!own.isEmpty()) {
                hazards.add(new Survey.MemberHazard(
                        server.name(),
                        Survey.Event.DISCARD,
                        HazardCode.DATA_LOSS.of(
                                "the data directory of " + server.name() + " also holds " + Names.list(own)
                                        + ", which a rebuild would remove",
                                "move that out of the data directory")));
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
            return Optional.of(HazardCode.BLOCKS_WRITES.of(
                    "PostgreSQL in " + server.name() + " could not start again, because of " + state.brokenAt(),
                    "mend that line; the view pg_file_settings says what is wrong with it"));
        }
        return state != null && state.readOnlyNext() && !state.readOnly()
                ? Optional.of(HazardCode.BLOCKS_WRITES.of(
                        server.name()
                                + " would start with default_transaction_read_only on, which is in its files and not yet loaded",
                        "take it out of them"))
                : Optional.empty();
    }

    /** How many standbys each commit waits for. */
    public int synchronousStandbysNeeded() {
        String names = primary.state() == null || primary.state().inRecovery()
                ? ""
                : primary.state().standbyNames();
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

    /** The leader of a standby cluster is in recovery, and is not meant to take writes. */
    private List<Hazard> blocks(PostgresServer.State state) {
        List<Hazard> hazards = new ArrayList<>();
        if (state.readOnly() && !state.inRecovery()) {
            hazards.add(HazardCode.BLOCKS_WRITES.of(
                    primary.name() + " has default_transaction_read_only on", "turn it off"));
        }
        if (state.oldestTransaction() > WRAPAROUND) {
            hazards.add(HazardCode.BLOCKS_WRITES.of(
                    primary.name() + " refuses transactions to avoid a wraparound of their ids",
                    "run VACUUM in its oldest database"));
        }
        if (primary.freeKib().orElse(Long.MAX_VALUE) < WAL_SEGMENT_KIB) {
            hazards.add(HazardCode.BLOCKS_WRITES.of(
                    "the disk of " + primary.name() + " has no room for another WAL segment",
                    "grow it with dbops expand"));
        }
        return hazards;
    }

    private List<Hazard> onlyOnPrimary(PostgresServer.State state) {
        List<Hazard> hazards = new ArrayList<>();
        for (PostgresServer.Slot slot : state.slots()) {
            if (!keptSlot.test(slot.name())
                    && anyStandby(standby -> !standby.slots().contains(slot))) {
                String message = "the " + slot.type() + " replication slot " + slot.name() + " exists only on "
                        + primary.name() + ", and its consumer will lose its place";
                hazards.add(
                        slot.type().equals("logical")
                                ? HazardCode.NOT_REPLICATED.blocking(message, howToKeepASlot)
                                : HazardCode.NOT_REPLICATED.of(message, howToKeepASlot));
            }
        }
        List<String> altered = state.altered().entrySet().stream()
                .filter(setting -> anyStandby(
                        standby -> !setting.getValue().equals(standby.altered().get(setting.getKey()))))
                .map(Map.Entry::getKey)
                .toList();
        if (!altered.isEmpty()) {
            hazards.add(HazardCode.NOT_REPLICATED.of(
                    "ALTER SYSTEM has set " + Names.list(altered) + " on " + primary.name()
                            + " but not on every standby",
                    "reset it there, and use dbops reconfigure"));
        }
        if (!primary.unlogged().isEmpty() && !standbys.isEmpty()) {
            hazards.add(HazardCode.NOT_REPLICATED.blocking(
                    "unlogged tables, such as "
                            + Names.list(primary.unlogged().stream().limit(3).toList())
                            + ", will be empty on a new primary",
                    "use ALTER TABLE ... SET LOGGED, or TRUNCATE if their rows do not matter"));
        }
        if (!primary.everyDatabaseAsked() && !standbys.isEmpty()) {
            hazards.add(HazardCode.NOT_REPLICATED.blocking(
                    "a database of " + primary.name()
                            + " could not be asked for its unlogged tables, which would be empty on a new primary",
                    "let the superuser connect to every database"));
        }
        return hazards;
    }

    private List<Hazard> slowPromotions() {
        List<Hazard> hazards = new ArrayList<>();
        for (PostgresServer standby : standbys) {
            Map<String, Long> delays =
                    standby.state() == null ? Map.of() : standby.state().delays();
            long conflicts = delays.getOrDefault("max_standby_streaming_delay", 0L);
            if (conflicts < 0 || conflicts > USUAL_CONFLICT_DELAY_MILLIS) {
                hazards.add(HazardCode.SLOW_PROMOTION.of(
                        "a query on " + standby.name() + " may hold up its replay, and so its promotion, "
                                + (conflicts < 0 ? "for ever" : "for " + Durations.format(Duration.ofMillis(conflicts)))
                                + " (max_standby_streaming_delay)",
                        "end its long queries before a switchover"));
            }
            if (delays.getOrDefault("recovery_min_apply_delay", 0L) > 0) {
                hazards.add(HazardCode.SLOW_PROMOTION.of(
                        standby.name() + " replays late on purpose (recovery_min_apply_delay)",
                        "keep it from being chosen"));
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
