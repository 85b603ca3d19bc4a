package dev.dbops.engine.mongodb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Names;
import dev.dbops.engine.mongodb.Holdings.Finding;
import dev.dbops.engine.mongodb.Holdings.Part;
import dev.dbops.spi.DataCheck.Comparison;
import dev.dbops.spi.DataCheck.Intact;
import dev.dbops.spi.DataCheck.Missing;
import dev.dbops.spi.DataCheck.Unknown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the members hold at one moment. A replica set is known by its replicaSetId, and has its data if the recorded write is in
 * the primary's oplog. A standalone server has no oplog, so all that can be told is that it has the same files, and no older copy of them.
 *
 * @param primaryElsewhere the primary, where it runs in none of these pods
 */
record Inventory(List<Holdings> members, @Nullable Holdings primaryElsewhere) {
    private static final String WRITE = "write";
    private static final String OPTIME = "optime";
    private static final String ROLLBACK_ID = "rollbackId";
    private static final String COPIES = "copies";
    private static final String START = "start";

    private static final Comparator<Holdings> FURTHEST =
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

    /** A member that is in another set already is noted without a position, so that it is not later taken for a loss. */
    List<DataPosition> positions() {
        List<Holdings> serving = members.stream()
                .filter(member -> member.serves() && member.setId() != null && member.oplog() != null)
                .toList();
        Optional<String> setId = serving.stream()
                .map(member -> requireNonNull(member.setId()))
                .max(Comparator.comparingLong(id -> serving.stream()
                        .filter(member -> id.equals(member.setId()))
                        .count()));
        if (setId.isEmpty()) {
            return members.stream()
                    .filter(member -> member.part() == Part.STANDALONE && member.catalogId() != null)
                    .map(member -> new DataPosition(
                            member.pod(),
                            requireNonNull(member.catalogId()),
                            Map.of(START, String.valueOf(requireNonNullElse(member.lastStart(), 0L)))))
                    .toList();
        }
        Holdings furthest = primaryOf(setId.get())
                .or(() -> serving.stream()
                        .filter(member -> setId.get().equals(member.setId()))
                        .max(FURTHEST))
                .orElseThrow();
        Holdings.Oplog oplog = requireNonNull(furthest.oplog());
        List<DataPosition> positions = new ArrayList<>(List.of(new DataPosition(
                furthest.pod(),
                setId.get(),
                Map.of(
                        WRITE, oplog.lastWrite().toString(),
                        OPTIME, oplog.last().toString(),
                        ROLLBACK_ID, String.valueOf(furthest.rollbackId()),
                        COPIES, String.valueOf(furthest.copies())))));
        serving.stream()
                .filter(member -> !setId.get().equals(member.setId()))
                .forEach(member ->
                        positions.add(new DataPosition(member.pod(), requireNonNull(member.setId()), Map.of())));
        return positions;
    }

    /** @param names all the members that there should be, whether or not they answer */
    Comparison compare(List<DataPosition> recorded, List<String> names) {
        List<Comparison> all = new ArrayList<>();
        for (DataPosition position : recorded) {
            if (position.values().containsKey(WRITE)) {
                all.add(stranger(recorded).orElseGet(() -> ofSet(position, names.size())));
            } else if (names.contains(position.member()) && position.values().containsKey(START)) {
                all.add(ofStandalone(position, position.member()));
            } else if (recorded.size() == 1
                    && names.size() == 1
                    && position.values().containsKey(START)) {
                all.add(ofStandalone(position, names.get(0))); // a Deployment's next pod
            }
        }
        return all.stream()
                .filter(Missing.class::isInstance)
                .findFirst()
                .or(() -> all.stream().filter(Unknown.class::isInstance).findFirst())
                .orElse(new Intact());
    }

    /** What this member has that the primary lacks, as a whole clause. The primary has been asked about its last write. */
    Optional<String> onlyIn(Holdings member) {
        Optional<Holdings> primary =
                members.stream().filter(each -> each.part() == Part.PRIMARY).findFirst();
        Holdings.Oplog oplog = member.oplog();
        if (primary.isEmpty() || oplog == null) {
            return Optional.empty();
        } else if (!Objects.equals(member.setId(), primary.get().setId())) {
            return Optional.of(member.pod() + " holds the data of another replica set than "
                    + primary.get().pod());
        }
        return primary.filter(found -> found.find(oplog.lastWrite()) == Finding.LACKS
                        && oplog.lastWrite().term() > 0)
                .filter(found ->
                        Optime.BY_TIME.compare(requireNonNull(found.oplog()).first(), oplog.lastWrite()) <= 0)
                .map(found -> member.pod() + " has writes that " + found.pod() + " lacks, the last from "
                        + oplog.lastWrite().time());
    }

    private Optional<Comparison> stranger(List<DataPosition> recorded) {
        return members.stream()
                .filter(member -> member.serves() && member.setId() != null)
                .filter(member -> recorded.stream()
                        .noneMatch(position -> position.identity().equals(member.setId())))
                .findFirst()
                .map(member -> new Missing(member.pod()
                        + " holds another replica set, or one that was founded afresh: its replicaSetId is "
                        + member.setId() + ", and was " + recorded.get(0).identity()));
    }

    private Comparison ofSet(DataPosition recorded, int size) {
        Optional<Holdings> primary = primaryOf(recorded.identity())
                .or(() -> members.stream() // a lone member that now runs without its replica set
                        .filter(member -> size == 1 && member.part() == Part.STANDALONE)
                        .filter(member -> recorded.identity().equals(member.setId()) && member.oplog() != null)
                        .findFirst());
        if (primary.isPresent()) {
            return inOplog(recorded, primary.get());
        }
        List<String> empty = members.stream()
                .filter(member ->
                        member.setId() == null && (member.part() == Part.APART || member.part() == Part.STANDALONE))
                .map(Holdings::pod)
                .sorted()
                .toList();
        boolean another = members.stream().anyMatch(member -> member.setId() != null) || members.size() < size;
        return !empty.isEmpty() && !another && empty.size() >= number(recorded, COPIES)
                ? new Missing(Names.list(empty) + " started empty, and no member has the replica set's data")
                : new Unknown(silence().orElse("the replica set has no primary"));
    }

    /** If the oplog no longer reaches back that far, the others' oplogs and the rollback id are all that is left to go by. */
    private Comparison inOplog(DataPosition recorded, Holdings primary) {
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
        boolean rolledBack = member(recorded.member())
                .filter(member -> member.rollbackId() > number(recorded, ROLLBACK_ID))
                .isPresent();
        if (finding == Finding.LACKS || (finding == Finding.CANNOT_TELL && followers.contains(Finding.LACKS))) {
            return new Missing(
                    primary.pod() + ", the primary, lacks writes that " + recorded.member() + " had, the last from "
                            + write.get().time() + " (optime " + write.get() + ")"
                            + (rolledBack
                                    ? "; if " + recorded.member()
                                            + " rolled them back, they are in the folder rollback of its dbPath"
                                    : ""));
        }
        return finding == Finding.CANNOT_TELL && rolledBack && !followers.contains(Finding.HAS)
                ? new Unknown(
                        recorded.member() + " has rolled back or crashed, and no oplog reaches back to its last write")
                : new Intact();
    }

    private Comparison ofStandalone(DataPosition recorded, String pod) {
        Optional<Holdings> now = member(pod).filter(member -> member.catalogId() != null);
        long start = number(recorded, START);
        if (now.isEmpty()) {
            return new Unknown(silence().orElse(pod + " does not serve its data"));
        } else if (!recorded.identity().equals(now.get().catalogId())) {
            return new Missing(pod + " started empty or on another database: none of the collections that "
                    + (pod.equals(recorded.member()) ? "it" : recorded.member()) + " had is the same");
        }
        return start == 0 || now.get().starts().contains(start)
                ? new Intact()
                : new Missing(pod + " runs on an older copy of its files, which has no record of its last run");
    }

    /** Of two that claim to be primary, the one of the later term is. */
    private Optional<Holdings> primaryOf(String setId) {
        return Stream.concat(members.stream(), Stream.ofNullable(primaryElsewhere))
                .filter(member ->
                        member.part() == Part.PRIMARY && setId.equals(member.setId()) && member.oplog() != null)
                .max(FURTHEST);
    }

    private Optional<Holdings> member(String pod) {
        return members.stream().filter(member -> member.pod().equals(pod)).findFirst();
    }

    private Optional<String> silence() {
        return members.stream()
                .filter(member -> member.part() == null)
                .findFirst()
                .map(member -> member.pod() + " does not say what it holds: " + Mongosh.harmless(member.remark()));
    }

    private static Optional<Optime> optime(DataPosition position, String name) {
        return Optime.parse(position.values().get(name));
    }

    private static long number(DataPosition position, String name) {
        return requireNonNullElse(Longs.tryParse(position.values().getOrDefault(name, "")), 0L);
    }
}
