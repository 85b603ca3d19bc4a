package dev.dbops.starter.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.BackupAges;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import dev.dbops.describe.Description.ComponentView;
import dev.dbops.describe.Description.MemberView;
import dev.dbops.inventory.Inventory.Item;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats the table of {@code dbops clusters}. ENGINE and VERSION cover only the recognised databases of a cluster, or all components if it has none. */
public final class ClustersText {
    private ClustersText() {}

    public static String table(List<Item> items) {
        String headings =
                "NAMESPACE,CLUSTER,PLATFORM,ENGINE,VERSION,READY,PRIMARY,LAG,BACKUP,DRILL,HAZARDS,OPERATION,HEALTH";
        return Text.table(headings, items, ClustersText::row);
    }

    private static List<String> row(Item item) {
        List<ComponentView> all = item.components();
        List<ComponentView> known = all.stream()
                .filter(component -> !component.engine().equals("none"))
                .toList();
        List<ComponentView> databases = known.isEmpty() ? all : known;
        List<MemberView> members =
                all.stream().flatMap(component -> component.members().stream()).toList();
        int wanted = all.stream().mapToInt(ComponentView::replicas).sum();
        return List.of(
                item.namespace(),
                item.cluster(),
                cell(Stream.ofNullable(item.platform())),
                cell(databases.stream().map(ComponentView::engine)),
                cell(databases.stream().flatMap(component -> Stream.ofNullable(component.version()))),
                all.isEmpty() ? "-" : members.stream().filter(MemberView::ready).count() + "/" + wanted,
                cell(members.stream()
                        .filter(member -> member.role() == Role.PRIMARY)
                        .map(MemberView::name)),
                cell(worstLag(members).map(Lag::toString).stream()),
                age(item, BackupAges::backupAgeSeconds),
                age(item, BackupAges::drillAgeSeconds),
                cell(all.stream()
                        .flatMap(component -> component.hazards().stream())
                        .map(Hazard::code)),
                cell(item.queue().stream().limit(1)),
                requireNonNullElse(
                        item.problem(), wanted == 0 ? "stopped" : item.healthy() ? "healthy" : "not checked"));
    }

    /** Returns the worst replication lag. Members that have not caught up rank first, because amounts in different units cannot be compared. */
    private static Optional<Lag> worstLag(List<MemberView> members) {
        return members.stream()
                .flatMap(member -> Stream.ofNullable(member.lag()))
                .max(Comparator.comparing((Lag lag) -> !lag.caughtUp()).thenComparingLong(Lag::amount));
    }

    /** Returns an age in its two largest units at most, such as 3h12m. */
    public static String age(long seconds) {
        Duration age = Duration.ofSeconds(seconds);
        return age.toDays() >= 2
                ? age.toDays() + "d"
                : Durations.format(age.toMinutes() >= 2 ? Duration.ofMinutes(age.toMinutes()) : age);
    }

    private static String age(Item item, Function<BackupAges, @Nullable Long> which) {
        BackupAges ages = item.backups();
        Long seconds = ages == null ? null : which.apply(ages);
        return ages == null ? "-" : seconds == null ? "never" : age(seconds);
    }

    private static String cell(Stream<String> values) {
        String text = values.distinct().collect(joining(","));
        return text.isEmpty() ? "-" : text;
    }
}
