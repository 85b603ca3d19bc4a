package dev.dbops.engine.postgres;

import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.TemplateText;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Rebuilder.Replica;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The replication slot that a standby's startup script creates with pg_basebackup. While the old one exists, every new copy fails. */
record CloneSlot(Replica replica, String container) {
    private static final String DROP = Scripts.read(CloneSlot.class, "drop-slot.sh");
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final Pattern CREATES =
            Pattern.compile("pg_basebackup\\b([^\\n;|&]|\\\\\\n)*?\\s(-[PRvwN]*C|--create-slot)");

    /** Returns the slot's handler if the standby's script creates a slot, and does not drop the old one itself. */
    static Optional<CloneSlot> of(Replica replica, String container) {
        String text = TemplateText.of(
                replica.state(), Pods.allContainers(replica.state().podSpec()), volume -> true);
        return Optional.of(new CloneSlot(replica, container)).filter(any -> isCreatedBy(text));
    }

    static boolean isCreatedBy(String scripts) {
        String text = TemplateText.withoutComments(scripts);
        return CREATES.matcher(text).find() && !text.contains("pg_drop_replication_slot");
    }

    /** A standby that is not streaming cannot show which slot is its own, and another's must not be dropped. */
    Optional<Obstacle> obstacle() {
        if (inUse().isPresent()) {
            return Optional.empty();
        }
        List<String> idle = PostgresServer.lines(
                onPrimary(select("pg_replication_slots where slot_type = 'physical' and not active")), "slot");
        return idle.isEmpty()
                ? Optional.empty()
                : Obstacle.of("its pg_basebackup creates a replication slot, and fails if that exists; on "
                        + Pods.name(replica.primary()) + ", first run pg_drop_replication_slot for "
                        + (idle.size() == 1 ? idle.get(0) + ", if it is" : "whichever of " + Names.list(idle) + " is")
                        + " the slot of " + replica.name());
    }

    void drop() {
        Optional<String> slot = inUse();
        if (slot.isPresent()
                && PostgresServer.lines(onPrimary("slot=" + Scripts.quote(slot.get()) + "\n" + DROP), "dropped")
                        .isEmpty()) {
            throw new IllegalStateException("the primary did not drop the replication slot " + slot.get());
        }
    }

    private Optional<String> inUse() {
        if (!replica.reachable()) {
            return Optional.empty();
        }
        String query = select("pg_stat_wal_receiver where status = 'streaming'");
        return PostgresServer.lines(
                        PostgresServer.run(replica.state(), replica.pod(), container, "slot", query, LIMIT), "slot")
                .stream()
                .filter(name -> name.matches("[a-z0-9_]+"))
                .findFirst();
    }

    private static String select(String from) {
        return "sql postgres -c \"select 'slot ' || slot_name from " + from + "\"";
    }

    private String onPrimary(String script) {
        return PostgresServer.run(
                replica.state(),
                replica.primary(),
                KnownDatabase.POSTGRESQL.containerIn(replica.primary(), container),
                "slot",
                script,
                LIMIT);
    }
}
