package dev.dbops.definition;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.operation.Target;
import dev.dbops.undo.Change;
import dev.dbops.undo.Undoing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A finished operation, from which 'dbops undo' builds the opposite request.
 *
 * @param components the components whose changes to undo; empty means all of them
 */
public record FinishedOperation(OperationStatus done, List<String> components, Options options) {
    public FinishedOperation {
        if (done.dryRun()) {
            throw impossible(done, "it was a dry run");
        } else if (!done.phase().ended()) {
            throw impossible(done, "it has not finished; 'dbops cancel " + done.id() + "' stops it and rolls it back");
        } else if (done.phase() != Phase.SUCCEED) {
            String advice = "'dbops status " + done.id() + "' lists any changes that were not rolled back";
            throw impossible(done, "it ended in the phase " + done.phase() + "; " + advice);
        }
    }

    /** What a finished operation changed in one kind of field, such as replica counts, plus the target and options to use when undoing it. */
    public record Changes<C extends Change>(String id, Target target, Options options, List<C> all) {
        /** Returns the value that an undo must restore. Refuses if it differs between components, because one request can set only one value. */
        public <V> V former(Function<C, V> value) {
            List<V> values = all.stream().map(value).distinct().toList();
            if (values.size() > 1) {
                throw new Refusal("the components had different values before " + id
                        + ", so undo one at a time by giving --component one of: " + Names.list(target.components()));
            }
            return values.get(0);
        }
    }

    public <C extends Change> OperationRequest of(Class<C> field, Function<Changes<C>, OperationRequest> request) {
        Map<String, Change> net = new LinkedHashMap<>();
        done.changes().stream()
                .filter(field::isInstance)
                .forEach(change -> net.merge(change.component(), change, FinishedOperation::merge));
        if (net.isEmpty()) {
            throw impossible(done, "it changed nothing that can be undone");
        } else if (!net.keySet().containsAll(components)) {
            throw impossible(done, "the only components that it changed are " + Names.list(net.keySet()));
        }
        List<String> chosen = components.isEmpty() ? List.copyOf(net.keySet()) : components;
        List<Change> changes = net.values().stream()
                .filter(change -> chosen.contains(change.component()))
                .toList();
        return request.apply(new Changes<>(
                done.id(),
                new Target(done.namespace(), done.cluster(), chosen),
                options.withUndoes(new Undoing(done.id(), changes)),
                changes.stream().map(field::cast).toList()));
    }

    /** Returns an undo function that always refuses with the given reason, for operations that cannot be undone. */
    public static Function<FinishedOperation, OperationRequest> none(String why) {
        return undo -> {
            throw impossible(undo.done(), why);
        };
    }

    /** Combines two changes to one component into the net change, because scaling records a separate change for each member. */
    private static Change merge(Change earlier, Change later) {
        if (earlier instanceof Change.Replicas first && later instanceof Change.Replicas last) {
            List<String> members = Stream.concat(first.members().stream(), last.members().stream())
                    .toList();
            return new Change.Replicas(first.component(), first.from(), last.to(), members);
        }
        return later;
    }

    public static Refusal impossible(OperationStatus done, String why) {
        return new Refusal("cannot undo " + done.id() + ": " + why);
    }
}
