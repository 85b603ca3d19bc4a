package dev.dbops.template;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.undo.Change;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request to change the image or, for a cluster that an operator manages, the service version.
 *
 * @param container the container to upgrade, or null for every container that uses the database's image
 */
public record UpgradeRequest(
        Target target,
        Options options,
        @Nullable String image,
        @Nullable String container,
        @Nullable String serviceVersion)
        implements OperationRequest {
    private static final Pattern IMAGE = Pattern.compile("[A-Za-z0-9][-A-Za-z0-9_./:@]{0,511}");
    private static final Pattern VERSION = Pattern.compile("[A-Za-z0-9][-A-Za-z0-9_.+]{0,63}");

    private static final String LABEL = "[A-Za-z0-9](?:[-A-Za-z0-9]*[A-Za-z0-9])?";
    private static final String REGISTRY = LABEL + "(?:\\." + LABEL + ")*(?::\\d+)?";
    private static final String PART = "[a-z0-9]+(?:(?:\\.|__?|-+)[a-z0-9]+)*";
    private static final Pattern REFERENCE = Pattern.compile("((?:" + REGISTRY + "/)?" + PART + "(?:/" + PART + ")*)"
            + "(?::\\w[-.\\w]{0,127})?(?:@(?:sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128}))?");
    private static final int LONGEST_NAME = 255;

    public UpgradeRequest {
        Target.require(target);
        options = Options.orDefault(options);
        if ((image == null) == (serviceVersion == null)) {
            throw new Refusal("give either --image or --service-version");
        }
        if (image != null && !IMAGE.matcher(image).matches()) {
            throw new Refusal("'" + image + "' is not an image name, such as postgres:15.8");
        }
        if (serviceVersion != null
                && (container != null || !VERSION.matcher(serviceVersion).matches())) {
            throw new Refusal(
                    "--service-version takes a version, such as 15.8.0, and cannot be combined with --container");
        }
    }

    TemplateValue valueFor(Component component) {
        Workload workload = component.workload();
        boolean operated = workload.has(Workload.Trait.OPERATED) && !workload.has(Workload.Trait.TAKES_IMAGES);
        if (operated != (serviceVersion != null)) {
            throw new Refusal(workload.title()
                    + (operated
                            ? " gets its images from its operator, based on the service version; use --service-version instead of --image"
                            : " has no service version; use --image"));
        }
        if (image == null) {
            return new TemplateValue.ServiceVersion(requireNonNull(serviceVersion));
        }
        String first = requireNonNullElse(container, component.database().container());
        return new TemplateValue.Image(
                first, image, container == null ? sharingItsImage(first, component) : movedWith(component));
    }

    private static List<String> sharingItsImage(String database, Component component) {
        Template template = component.workload().template();
        String present = template.container(database).image();
        // A standalone server that is not the pod's first container may be only an application's sidecar.
        boolean uncertain = component.database().topology() == Topology.ROLE_BLIND
                || (component.hasFixedRoles()
                        && !template.containers().get(0).name().equals(database));
        boolean ambiguous = SAFE_BY_DEFAULT.applies()
                ? uncertain
                        && template.containers().stream()
                                .anyMatch(each -> !each.image().equals(present))
                : template.containers().size() > 1;
        if (ambiguous) {
            throw new Refusal(component.name() + " has several containers; choose with --container from "
                    + template.containerNames());
        }
        List<String> sharing = SAFE_BY_DEFAULT.applies() ? template.containersWith(present) : List.of();
        return sharing.stream().filter(name -> !name.equals(database)).toList();
    }

    /** Returns, when undoing an upgrade, the other containers that the upgrade changed. Containers that already had the newer image are not reverted. */
    private List<String> movedWith(Component component) {
        return Stream.ofNullable(options.undoes())
                .flatMap(undoing -> undoing.changes().stream())
                .filter(change -> change.component().equals(component.name()))
                .flatMap(change ->
                        change instanceof Change.Template template && template.to() instanceof TemplateValue.Image moved
                                ? moved.alongside().stream()
                                : Stream.empty())
                .toList();
    }

    @Override
    public void validate() {
        OperationRequest.super.validate();
        if (image == null) {
            return;
        }
        // Validate the image name here, because the API server accepts any text and the error would appear only when a
        // pod starts.
        Matcher reference = REFERENCE.matcher(image);
        if (!reference.matches() || reference.group(1).length() > LONGEST_NAME) {
            throw new Refusal("'" + image + "' is not an image name; the form is [REGISTRY/]NAME[:TAG][@sha256:DIGEST],"
                    + " with the name in lower case, such as postgres:15.8");
        }
    }

    @Override
    public OperationType type() {
        return OperationType.UPGRADE;
    }

    @Override
    public UpgradeRequest with(Target target, Options options) {
        return new UpgradeRequest(target, options, image, container, serviceVersion);
    }
}
