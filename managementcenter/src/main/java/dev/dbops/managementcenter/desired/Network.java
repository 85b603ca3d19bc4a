package dev.dbops.managementcenter.desired;

import static com.google.common.base.Strings.emptyToNull;

import dev.dbops.managementcenter.spec.ExternalConnectivity;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.HTTPIngressPath;
import io.fabric8.kubernetes.api.model.networking.v1.HTTPIngressPathBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.IngressBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.IngressRuleBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.IngressServiceBackend;
import io.fabric8.kubernetes.api.model.networking.v1.ServiceBackendPort;
import java.util.Map;
import java.util.TreeMap;

/** Builds Management Center's Service, Ingress and OpenShift Route. */
public final class Network {
    private static final String HTTP = "http";

    private Network() {}

    public static Service service(Owner owner) {
        return new ServiceBuilder()
                .withMetadata(owner.metadata(owner.spec().annotations()))
                .withNewSpec()
                .withType(owner.spec().externalConnectivity().type().name())
                .withSelector(owner.selector())
                .withPorts(port(HTTP, 8080), port("https", 443))
                .endSpec()
                .build();
    }

    public static HasMetadata ingress(Owner owner, ExternalConnectivity.Ingress ingress) {
        HTTPIngressPath path = new HTTPIngressPathBuilder()
                .withPath(ingress.path())
                .withPathType("Prefix")
                .withNewBackend()
                .withService(new IngressServiceBackend(owner.ref().name(), new ServiceBackendPort(HTTP, null)))
                .endBackend()
                .build();
        return new IngressBuilder()
                .withMetadata(owner.metadata(ingress.annotations()))
                .withNewSpec()
                .withIngressClassName(emptyToNull(ingress.ingressClassName()))
                .withRules(new IngressRuleBuilder()
                        .withHost(emptyToNull(ingress.hostname()))
                        .withNewHttp()
                        .withPaths(path)
                        .endHttp()
                        .build())
                .endSpec()
                .build();
    }

    /** Builds the Route as a generic resource, because fabric8's OpenShift model would be a large dependency for three fields. */
    public static HasMetadata route(Owner owner, ExternalConnectivity.Route route) {
        Map<String, Object> spec = new TreeMap<>();
        spec.put("to", Map.of("kind", "Service", "name", owner.ref().name()));
        spec.put("port", Map.of("targetPort", HTTP));
        if (!route.hostname().isEmpty()) {
            spec.put("host", route.hostname());
        }
        return new GenericKubernetesResourceBuilder()
                .withApiVersion("route.openshift.io/v1")
                .withKind("Route")
                .withMetadata(owner.metadata(owner.spec().annotations()))
                .addToAdditionalProperties("spec", spec)
                .build();
    }

    private static ServicePort port(String name, int number) {
        return new ServicePortBuilder()
                .withName(name)
                .withProtocol("TCP")
                .withPort(number)
                .withTargetPort(new IntOrString(CenterStatefulSet.PORT_NAME))
                .build();
    }
}
