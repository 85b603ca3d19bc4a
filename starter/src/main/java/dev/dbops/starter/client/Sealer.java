package dev.dbops.starter.client;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.reconfigure.ReconfigureRequest;
import dev.dbops.sealing.CompareSealedWorkflow;
import dev.dbops.sealing.Sealed;
import dev.dbops.sealing.Sealed.SealingKey;
import dev.dbops.sealing.SealingKeyWorkflow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Encrypts ("seals") the setting values and file contents in a reconfigure request, to keep passwords out of Temporal's history. */
public record Sealer(Temporal temporal) {
    public Object seal(Object request) {
        if (request instanceof ReconfigureRequest reconfigure) {
            ClusterRef cluster = reconfigure.target().ref();
            return seal(request, () -> cluster, cluster.toString());
        } else if (request instanceof FleetRequest fleet) {
            // Encryption keys are per namespace. Use the first cluster's key for the whole fleet, because a schedule
            // may later match namespaces with no key.
            String audience = requireNonNullElse(fleet.selection().namespace(), Sealed.ANY) + "/" + Sealed.ANY;
            Fleets fleets = new Fleets(temporal);
            return seal(request, () -> fleets.survey(fleet).targets().clusters().get(0), audience);
        }
        return request;
    }

    /** Returns whether {@code request}, whose encrypted form is {@code sealed}, equals the {@code stored} one in Temporal. A worker compares encrypted values. */
    boolean same(Object request, Object sealed, Object stored) {
        if (request.equals(stored)) {
            return true;
        }
        CompareSealedWorkflow.Texts texts = new CompareSealedWorkflow.Texts(new ArrayList<>(), new ArrayList<>());
        return takeOut(sealed, texts.first()).equals(takeOut(stored, texts.second()))
                && temporal.ask(CompareSealedWorkflow.TYPE, texts, Boolean.class);
    }

    private Object seal(Object request, Supplier<ClusterRef> keyOwner, String audience) {
        List<String> texts = new ArrayList<>();
        withFreeText(request, text -> {
            texts.add(text);
            return text;
        });
        if (texts.isEmpty()) {
            return request;
        }
        SealingKey key = temporal.ask(SealingKeyWorkflow.TYPE, keyOwner.get(), SealingKey.class);
        return withFreeText(request, text -> Sealed.of(text, key, audience).toString());
    }

    /** Returns the request with each encrypted value replaced by a placeholder, and adds those values to {@code taken}. */
    private static Object takeOut(Object request, List<Sealed> taken) {
        return withFreeText(request, text -> {
            Sealed.parse(text).ifPresent(taken::add);
            return Sealed.parse(text).isPresent() ? "sealed" : text;
        });
    }

    private static Object withFreeText(Object request, UnaryOperator<String> change) {
        if (request instanceof FleetRequest fleet && fleet.operation() instanceof ReconfigureRequest reconfigure) {
            return new FleetRequest(fleet.selection(), reconfigure.withFreeText(change), fleet.pace());
        }
        return request instanceof ReconfigureRequest reconfigure ? reconfigure.withFreeText(change) : request;
    }
}
