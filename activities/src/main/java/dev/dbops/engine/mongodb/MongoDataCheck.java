package dev.dbops.engine.mongodb;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.spi.DataCheck;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Detects data loss in MongoDB. This class queries the members, and {@link Inventory} compares their responses with earlier ones. */
record MongoDataCheck(Mongosh mongosh) implements DataCheck {

    private record Question(Map<String, String> pods, List<Optime> optimes, List<Long> starts) {}

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        try {
            return ask(state, List.of(), List.of()).positions();
        } catch (Mongosh.NotSent notSent) {
            if (notSent.why == Mongosh.NotSent.Cause.TRANSIENT) {
                throw notSent;
            }
            return List.of();
        }
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        List<Optime> optimes = Inventory.optimesIn(recorded);
        return Probes.attempt(
                () -> ask(state, optimes, Inventory.startsIn(recorded)).compare(recorded, seen.memberNames()),
                why -> new Unknown("MongoDB's data could not be checked: " + why));
    }

    /** Returns a hazard for each member that is not replicating and has writes that the primary lacks, which a rebuild would discard. */
    List<Survey.MemberHazard> onlyCopies(ComponentState state, ReplicaSet set) {
        List<String> apart = set.nodes().stream()
                .filter(node ->
                        node.options() != null && node.state() != State.STARTUP && node.state() != State.STARTUP2)
                .map(Node::pod)
                .filter(pod -> set.configOf(pod).filter(ConfigMember::serves).isEmpty())
                .toList();
        if (apart.isEmpty() || set.primary().isEmpty()) {
            return List.of();
        }
        List<MemberData> theirs = ask(state, List.of(), List.of()).members().stream()
                .filter(member -> apart.contains(member.pod()))
                .toList();
        List<Optime> writes = theirs.stream()
                .flatMap(member -> Stream.ofNullable(member.oplog()))
                .map(MemberData.Oplog::lastWrite)
                .toList();
        Inventory now = ask(state, writes, List.of());
        return theirs.stream()
                .flatMap(member -> now.onlyIn(member).map(what -> atDiscard(member.pod(), what)).stream())
                .toList();
    }

    private static Survey.MemberHazard atDiscard(String pod, String what) {
        return new Survey.MemberHazard(
                pod,
                Survey.Event.DISCARD,
                HazardCode.DATA_LOSS.of(what, "copy any data that you need from " + pod + " first"));
    }

    private Inventory ask(ComponentState state, List<Optime> optimes, List<Long> starts) {
        Question question = new Question(Mongosh.addresses(state.running(mongosh.container())), optimes, starts);
        return mongosh.ask(state, Mongosh.Job.HISTORY, question, Inventory.class);
    }
}
