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
 * The input for building the request that undoes a finished operation.
 *
 * @param components undoes only these, where any are named
 */
public record FinishedOperation(OperationStatus done, List<String> components, Options options) {
    public FinishedOperation {
        if (done.dryRun()) {
            throw impossible(done, "it was a dry run");
        } else if (!done.phase().ended()) {
            throw impossible(done, "it has not finished; 'dbops cancel " + done.id() + "' stops it and rolls it back");
        } else if (done.phase() != Phase.SUCCEED) {
            String advice = "'dbops status " + done.id() + "' says what, if anything, it left changed";
            throw impossible(done, "it ended " + done.phase() + "; " + advice);
        }
    }

    /** The changes to one kind of field, and the target and options of a request that puts them back. */
    public record Changes<C extends Change>(String id, Target target, Options options, List<C> all) {
        /** The value to restore. It must be the same for all components, because a request has only one. */
        public <V> V former(Function<C, V> value) {
            List<V> values = all.stream().map(value).distinct().toList();
            if (values.size() > 1) {
                throw new Refusal(
                        "the components of " + id + " had different values; undo one at a time, with --component "
                                + Names.list(target.components()));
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

    /** For an operation that has no inverse. */
    public static Function<FinishedOperation, OperationRequest> none(String why) {
        return undo -> {
            throw impossible(undo.done(), why);
        };
    }

    /** A scale records one change for each member, so those are combined. */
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
