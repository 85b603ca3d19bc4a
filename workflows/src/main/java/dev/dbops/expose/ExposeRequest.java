package dev.dbops.expose;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A request to add, change or remove the extra Services that an operator creates for one component.
 *
 * @param services the Services to add or change
 * @param remove the names of the Services to remove
 * @param only whether every extra Service that is not among {@code services} is removed
 */
public record ExposeRequest(Target target, Options options, List<Exposure> services, List<String> remove, boolean only)
        implements OperationRequest {
    public ExposeRequest {
        Target.require(target);
        options = Options.orDefault(options);
        if (services.stream().anyMatch(Objects::isNull)) {
            throw new Refusal("each entry in the request's 'services' field must have a name");
        }
        remove.forEach(name -> Exposure.requireLabel("service", name));
        Set<String> seen = new HashSet<>();
        Stream.concat(services.stream().map(Exposure::name), remove.stream()).forEach(name -> {
            if (!seen.add(name)) {
                throw new Refusal(
                        "the service " + name
                                + " is named twice in the request; list each Service once, either to add or change it, or to remove it");
            }
        });
        if (seen.isEmpty() && !only && options.undoes() == null) {
            throw new Refusal("an expose request must list at least one Service in its 'services' or 'remove' field");
        }
    }

    @Override
    public OperationType type() {
        return OperationType.EXPOSE;
    }

    @Override
    public ExposeRequest with(Target target, Options options) {
        return new ExposeRequest(target, options, services, remove, only);
    }
}
