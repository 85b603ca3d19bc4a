package dev.dbops.undo;

import dev.dbops.cluster.Names;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.operation.Target;
import dev.dbops.reconfigure.ReconfigureRequest;
import dev.dbops.scale.ScaleRequest;
import dev.dbops.stop.StartRequest;
import dev.dbops.stop.StopRequest;
import dev.dbops.switchover.SwitchoverRequest;
import dev.dbops.template.ResizeRequest;
import dev.dbops.template.UpgradeRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Makes the ordinary request that puts back what a finished operation changed. */
public final class Inverse {
    private Inverse() {}

    /** Undoes the named components only, where any are named. */
    public static OperationRequest of(OperationStatus done, List<String> components, Options options) {
        requireSuccess(done);
        return switch (done.type()) {
            case RESTART -> throw noInverse(done, "a restart has no inverse");
            case EXPAND -> throw noInverse(done, "a volume cannot shrink");
            case RECONFIGURE -> restore(done, components, options);
            case STOP -> from(done, Change.Replicas.class, components, options, Inverse::start);
            case START -> from(done, Change.Replicas.class, components, options, Inverse::stop);
            case SCALE -> from(done, Change.Replicas.class, components, options, Inverse::scale);
            case SWITCHOVER -> from(done, Change.Primary.class, components, options, Inverse::switchBack);
            case RESIZE, UPGRADE -> from(done, Change.Template.class, components, options, Inverse::template);
        };
    }

    private record Reversal<C extends Change>(String id, Target target, Options options, List<C> changes) {
        /** One request gives all its components the same value. */
        <V> V former(Function<C, V> value) {
            List<V> values = changes.stream().map(value).distinct().toList();
            if (values.size() > 1) {
                throw new Refusal(
                        "the components of " + id + " had different values; undo one at a time, with --component "
                                + Names.list(target.components()));
            }
            return values.get(0);
        }
    }

    private static <C extends Change> OperationRequest from(
            OperationStatus done,
            Class<C> field,
            List<String> components,
            Options options,
            Function<Reversal<C>, OperationRequest> request) {
        Map<String, Change> net = new LinkedHashMap<>();
        done.changes().stream()
                .filter(field::isInstance)
                .forEach(change -> net.merge(change.component(), change, Inverse::merge));
        if (net.isEmpty()) {
            throw noInverse(done, "it changed no field that could be put back");
        }
        if (!net.keySet().containsAll(components)) {
            throw noInverse(done, "the only components that it changed are " + Names.list(net.keySet()));
        }
        List<String> chosen = components.isEmpty() ? List.copyOf(net.keySet()) : components;
        List<Change> changes = net.values().stream()
                .filter(change -> chosen.contains(change.component()))
                .toList();
        return request.apply(new Reversal<>(
                done.id(),
                new Target(done.namespace(), done.cluster(), chosen),
                options.withUndoes(new Undoing(done.id(), changes)),
                changes.stream().map(field::cast).toList()));
    }

    /** A database is scaled by one member at a time. */
    private static Change merge(Change earlier, Change later) {
        return earlier instanceof Change.Replicas first && later instanceof Change.Replicas last
                ? new Change.Replicas(first.component(), first.from(), last.to())
                : later;
    }

    private static OperationRequest start(Reversal<Change.Replicas> stop) {
        return new StartRequest(stop.target(), stop.options(), null);
    }

    private static OperationRequest stop(Reversal<Change.Replicas> start) {
        return new StopRequest(start.target(), start.options());
    }

    private static OperationRequest scale(Reversal<Change.Replicas> scale) {
        return new ScaleRequest(scale.target(), scale.options(), scale.former(Change.Replicas::from), null);
    }

    private static OperationRequest switchBack(Reversal<Change.Primary> moves) {
        List<String> formerPrimaries =
                moves.changes().stream().map(Change.Primary::from).toList();
        return new SwitchoverRequest(moves.target(), moves.options(), formerPrimaries, null, List.of());
    }

    private static OperationRequest template(Reversal<Change.Template> change) {
        TemplateValue former = change.former(Change.Template::from);
        if (former instanceof TemplateValue.Sizing sizing) {
            return new ResizeRequest(
                    change.target(), change.options(), sizing.container(), null, null, sizing.resources());
        } else if (former instanceof TemplateValue.Image image) {
            return new UpgradeRequest(change.target(), change.options(), image.image(), image.container(), null);
        }
        String version = ((TemplateValue.ServiceVersion) former).version();
        if (version.isEmpty()) {
            throw new Refusal("cannot undo " + change.id() + ": the cluster named no service version before it");
        }
        return new UpgradeRequest(change.target(), change.options(), null, null, version);
    }

    /** Files may hold secrets, so what a reconfigure saved stays in Kubernetes, and is compared there. */
    private static OperationRequest restore(OperationStatus done, List<String> components, Options options) {
        if (!components.isEmpty()) {
            throw new Refusal("a reconfigure is undone as a whole; leave out --component");
        }
        return ReconfigureRequest.restoring(
                Target.of(done.namespace(), done.cluster()),
                options.withUndoes(new Undoing(done.id(), List.of())),
                done.id());
    }

    private static void requireSuccess(OperationStatus done) {
        if (done.dryRun()) {
            throw noInverse(done, "it was a dry run");
        } else if (!done.phase().ended()) {
            throw noInverse(done, "it has not finished; 'dbops cancel " + done.id() + "' stops and undoes it");
        } else if (done.phase() != Phase.SUCCEED) {
            throw noInverse(
                    done,
                    "it ended " + done.phase() + "; 'dbops status " + done.id()
                            + "' says what, if anything, it left changed");
        }
    }

    private static Refusal noInverse(OperationStatus done, String why) {
        return new Refusal("cannot undo " + done.id() + ": " + why);
    }
}
