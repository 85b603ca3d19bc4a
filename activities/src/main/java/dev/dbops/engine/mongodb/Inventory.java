package dev.dbops.engine.mongodb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Names;
import dev.dbops.engine.mongodb.MemberData.Finding;
import dev.dbops.engine.mongodb.MemberData.Part;
import dev.dbops.spi.DataCheck.Comparison;
import dev.dbops.spi.DataCheck.Intact;
import dev.dbops.spi.DataCheck.Missing;
import dev.dbops.spi.DataCheck.Unknown;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of every MongoDB member's data at one moment, used to detect data loss. A replica set must keep its replicaSetId, and have the
 * last recorded write in the primary's oplog. A standalone server has no oplog, so it must just not be empty or an older copy.
 *
 * @param primaryElsewhere the primary, if it runs outside these pods
 */
record Inventory(List<MemberData> members, @Nullable MemberData primaryElsewhere) {
    private static final String WRITE = "write";
    private static final String OPTIME = "optime";
    private static final String ROLLBACK_ID = "rollbackId";
    private static final String COPIES = "copies";
    private static final String START = "start";

    private static final Comparator<MemberData> FURTHEST =
            Comparator.comparing(member -> requireNonNull(member.oplog()).last(), Optime.BY_TERM);

    static List<Optime> optimesIn(List<DataPosition> positions) {
        return positions.stream()
                .flatMap(position -> Stream.of(WRITE, OPTIME).flatMap(name -> optime(position, name).stream()))
                .distinct()
                .toList();
    }

    static List<Long> startsIn(List<DataPosition> positions) {
        return positions.stream()
                .filter(position -> position.values().containsKey(START))
                .map(position -> number(position, START))
                .toList();
    }

    /**
     * Returns the positions to record for a later data-loss check. A member that is already in a different replica set is recorded with only
     * its replicaSetId, so that it is not reported as a loss later.
     */
    List<DataPosition> positions() {
        List<MemberData> serving = members.stream()
                .filter(member -> member.serves() && member.setId() != null && member.oplog() != null)
                .toList();
        List<String> ids =
                serving.stream().map(member -> requireNonNull(member.setId())).toList();
        Optional<String> setId = ids.stream().max(Comparator.comparingInt(id -> Collections.frequency(ids, id)));
        if (setId.isEmpty()) {
            return members.stream()
                    .filter(member -> member.part() == Part.STANDALONE && member.catalogId() != null)
                    .map(member -> new DataPosition(
                            member.pod(),
                            requireNonNull(member.catalogId()),
                            Map.of(START, String.valueOf(requireNonNullElse(member.lastStart(), 0L)))))
                    .toList();
        }
        Stream<MemberData> ofSet = serving.stream().filter(member -> setId.get().equals(member.setId()));
        MemberData furthest =
                primaryOf(setId.get()).or(() -> ofSet.max(FURTHEST)).orElseThrow();
        MemberData.Oplog oplog = requireNonNull(furthest.oplog());
        Map<String, String> values = new HashMap<>();
        values.put(WRITE, oplog.lastWrite().toString());
        values.put(OPTIME, oplog.last().toString());
        values.put(ROLLBACK_ID, String.valueOf(furthest.rollbackId()));
        values.put(COPIES, String.valueOf(furthest.copies()));
        List<DataPosition> positions = new ArrayList<>(List.of(new DataPosition(furthest.pod(), setId.get(), values)));
        for (MemberData member : serving) {
            if (!setId.get().equals(member.setId())) {
                positions.add(new DataPosition(member.pod(), requireNonNull(member.setId()), Map.of()));
            }
        }
        return positions;
    }

    /** Checks for data loss since the recorded positions. {@code names} lists all the expected pods, whether or not they respond. */
    Comparison compare(List<DataPosition> recorded, List<String> names) {
        List<Comparison> all = new ArrayList<>();
        for (DataPosition position : recorded) {
            boolean standalone = position.values().containsKey(START);
            if (position.values().containsKey(WRITE)) {
                all.add(otherReplicaSet(recorded).orElseGet(() -> ofSet(position, names.size())));
            } else if (standalone && names.contains(position.member())) {
                all.add(ofStandalone(position, position.member()));
            } else if (standalone && recorded.size() == 1 && names.size() == 1) {
                all.add(ofStandalone(position, names.get(0))); // a Deployment's pod has a new name
            }
        }
        return all.stream()
                .filter(Missing.class::isInstance)
                .findFirst()
                .or(() -> all.stream().filter(Unknown.class::isInstance).findFirst())
                .orElse(new Intact());
    }

    /** Describes any writes that the member has and the primary lacks. This Inventory must come from a query for the member's last write. */
    Optional<String> onlyIn(MemberData member) {
        MemberData primary = members.stream()
                .filter(each -> each.part() == Part.PRIMARY)
                .findFirst()
                .orElse(null);
        MemberData.Oplog oplog = member.oplog();
        if (primary == null || oplog == null) {
            return Optional.empty();
        } else if (!Objects.equals(member.setId(), primary.setId())) {
            return Optional.of(member.pod() + " holds the data of a different replica set from " + primary.pod());
        }
        MemberData.Oplog upstream = primary.oplog();
        Optime write = oplog.lastWrite();
        boolean lacks = upstream != null
                && upstream.find(write) == Finding.LACKS
                && write.term() > 0
                && Optime.BY_TIME.compare(upstream.first(), write) <= 0;
        String what = member.pod() + " has writes that " + primary.pod() + " lacks, the last from " + write.time();
        return lacks ? Optional.of(what) : Optional.empty();
    }

    private Optional<Comparison> otherReplicaSet(List<DataPosition> recorded) {
        return members.stream()
                .filter(member -> member.serves() && member.setId() != null)
                .filter(member -> recorded.stream()
                        .noneMatch(position -> position.identity().equals(member.setId())))
                .findFirst()
                .map(member -> new Missing(member.pod()
                        + " belongs to another replica set, or to one that was initiated again: its replicaSetId is "
                        + member.setId() + ", and was " + recorded.get(0).identity()));
    }

    private Comparison ofSet(DataPosition recorded, int size) {
        Optional<MemberData> primary = primaryOf(recorded.identity())
                .or(() -> members.stream() // a one-member replica set may have restarted as a standalone server
                        .filter(member -> size == 1 && member.part() == Part.STANDALONE)
                        .filter(member -> recorded.identity().equals(member.setId()) && member.oplog() != null)
                        .findFirst());
        if (primary.isPresent()) {
            return inOplog(recorded, primary.get());
        }
        List<String> empty = members.stream()
                .filter(member ->
                        member.setId() == null && (member.part() == Part.APART || member.part() == Part.STANDALONE))
                .map(MemberData::pod)
                .sorted()
                .toList();
        boolean another = members.stream().anyMatch(member -> member.setId() != null) || members.size() < size;
        return !empty.isEmpty() && !another && empty.size() >= number(recorded, COPIES)
                ? new Missing(Names.list(empty) + " started empty, and no member has the replica set's data")
                : new Unknown(queryFailure().orElse("the replica set has no primary"));
    }

    /** Checks that the recorded write is in the primary's oplog. If that oplog starts too late, uses the secondaries' oplogs and the rollback ID. */
    private Comparison inOplog(DataPosition recorded, MemberData primary) {
        Optional<Optime> write = optime(recorded, WRITE);
        if (write.isEmpty()) {
            return new Unknown("the recorded optime of " + recorded.member() + " cannot be read");
        }
        Finding finding = optime(recorded, OPTIME).map(primary::find).equals(Optional.of(Finding.HAS))
                ? Finding.HAS
                : primary.find(write.get());
        List<Finding> followers = members.stream()
                .filter(member -> member.part() == Part.SECONDARY && member.oplog() != null)
                .filter(member -> requireNonNull(member.oplog()).last().term()
                        == requireNonNull(primary.oplog()).last().term())
                .map(member -> member.find(write.get()))
                .toList();
        Optional<MemberData> source = member(recorded.member());
        boolean rolledBack = source.isPresent() && source.get().rollbackId() > number(recorded, ROLLBACK_ID);
        if (finding == Finding.LACKS || (finding == Finding.CANNOT_TELL && followers.contains(Finding.LACKS))) {
            String hint = rolledBack
                    ? "; if " + recorded.member()
                            + " rolled them back, they are in the rollback directory under its dbPath"
                    : "";
            return new Missing(primary.pod() + ", the primary, lacks writes that " + recorded.member()
                    + " had, the last from " + write.get().time() + " (optime " + write.get() + ")" + hint);
        }
        boolean unknown = finding == Finding.CANNOT_TELL && rolledBack && !followers.contains(Finding.HAS);
        String why = recorded.member()
                + " has rolled back or crashed, and no member's oplog goes back far enough to check that its last write survived";
        return unknown ? new Unknown(why) : new Intact();
    }

    private Comparison ofStandalone(DataPosition recorded, String pod) {
        Optional<MemberData> now = member(pod).filter(member -> member.catalogId() != null);
        long start = number(recorded, START);
        if (now.isEmpty()) {
            return new Unknown(queryFailure().orElse(pod + " is not serving its data"));
        } else if (!recorded.identity().equals(now.get().catalogId())) {
            return new Missing(pod
                    + " started empty or on another database: its admin.system.version collection has a different UUID from the one that "
                    + (pod.equals(recorded.member()) ? "it" : recorded.member()) + " had");
        }
        return start == 0 || now.get().starts().contains(start)
                ? new Intact()
                : new Missing(
                        pod
                                + " has started on an older copy of its data files: local.startup_log has no record of mongod's previous start");
    }

    /** Returns the replica set's primary. If two members report PRIMARY, returns the one with the later term. */
    private Optional<MemberData> primaryOf(String setId) {
        return Stream.concat(members.stream(), Stream.ofNullable(primaryElsewhere))
                .filter(member ->
                        member.part() == Part.PRIMARY && setId.equals(member.setId()) && member.oplog() != null)
                .max(FURTHEST);
    }

    private Optional<MemberData> member(String pod) {
        return members.stream().filter(member -> member.pod().equals(pod)).findFirst();
    }

    private Optional<String> queryFailure() {
        return members.stream()
                .filter(member -> member.part() == null)
                .findFirst()
                .map(member -> member.pod() + " could not be queried: " + Mongosh.redact(member.remark()));
    }

    private static Optional<Optime> optime(DataPosition position, String name) {
        return Optime.parse(position.values().get(name));
    }

    private static long number(DataPosition position, String name) {
        return requireNonNullElse(Longs.tryParse(position.values().getOrDefault(name, "")), 0L);
    }
}
