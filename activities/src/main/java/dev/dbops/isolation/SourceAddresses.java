package dev.dbops.isolation;

import com.google.common.base.Strings;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HostAlias;
import io.fabric8.kubernetes.api.model.Service;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names and addresses at which a pod could reach the source. A copy's pods, and the Jobs that load it, resolve these names to themselves.
 * That also stops what no template shows: a script in an image, a restored subscription or a foreign table.
 */
public record SourceAddresses(String namespace, List<Service> services, List<String> members) {
    /** PostgreSQL, PgBouncer, MySQL, ProxySQL and MySQL Router. A proxy's Service leads to the source without selecting it. */
    private static final Set<Integer> PORTS = Set.of(5432, 6432, 3306, 6033, 6446);

    private static final String DEFAULT_DOMAIN = "cluster.local";

    /** {@code pods} has the labels of each kind of pod in the source cluster. */
    public static SourceAddresses of(Namespace namespace, List<Map<String, String>> pods, List<String> members) {
        List<Service> direct = namespace.services().stream()
                .filter(service ->
                        hasDatabasePort(service) || pods.stream().anyMatch(labels -> maySelect(service, labels)))
                .toList();
        Predicate<Service> aliasOfOne = service -> direct.stream()
                .anyMatch(other -> Strings.nullToEmpty(service.getSpec().getExternalName())
                        .startsWith(Pods.name(other) + "." + namespace.name() + "."));
        return new SourceAddresses(
                namespace.name(),
                namespace.services().stream()
                        .filter(aliasOfOne.or(direct::contains))
                        .toList(),
                members);
    }

    /** Whether the Service selects pods with these labels once they also have a role or a name. */
    static boolean maySelect(Service service, Map<String, String> labels) {
        Map<String, String> selector = service.getSpec().getSelector();
        return !selector.isEmpty()
                && selector.entrySet().stream()
                        .allMatch(each ->
                                isSetLater(each.getKey()) || each.getValue().equals(labels.get(each.getKey())))
                && !selector.keySet().stream().allMatch(SourceAddresses::isSetLater);
    }

    /** Whether a controller or the database's manager writes this label, so that it is not in the pod template. */
    static boolean isSetLater(String label) {
        return label.matches("(?i).*(role|/pod-name|/pod-index)");
    }

    /** {@code text} is searched for the cluster's DNS domain, in case it is not the usual one. */
    public HostAlias alias(String text) {
        Set<String> suffixes = new LinkedHashSet<>(
                List.of("", "." + namespace, "." + namespace + ".svc", "." + namespace + ".svc." + DEFAULT_DOMAIN));
        Pattern.compile("\\.svc(\\.[a-z0-9]+(-[a-z0-9]+)*)+")
                .matcher(text)
                .results()
                .forEach(domain -> suffixes.add("." + namespace + domain.group()));
        return new HostAlias(
                hosts().flatMap(host -> suffixes.stream().map(suffix -> host + suffix))
                        .toList(),
                "127.0.0.1");
    }

    /** Matches the ways of reaching the source that /etc/hosts cannot redirect: an IP address, or a name that ends in a dot. */
    public Pattern unaliased() {
        Stream<String> addresses =
                services.stream().flatMap(SourceAddresses::addresses).map(Pattern::quote);
        Stream<String> absolute = services.stream()
                .map(service -> Pattern.quote(Pods.name(service) + "." + namespace + ".svc.") + "[-a-z0-9.]+\\.");
        return Pattern.compile(Stream.concat(Stream.concat(addresses, absolute), Stream.of("(?!)"))
                .collect(Collectors.joining("|", "(?<![-\\w])(", ")(?![-\\w]|\\.\\w)")));
    }

    private Stream<String> hosts() {
        return services.stream().flatMap(service -> {
            Stream<String> pods = "None".equals(service.getSpec().getClusterIP()) ? members.stream() : Stream.empty();
            return Stream.concat(Stream.of(Pods.name(service)), pods.map(pod -> pod + "." + Pods.name(service)));
        });
    }

    private static Stream<String> addresses(Service service) {
        Stream<String> balanced = Stream.ofNullable(service.getStatus())
                .flatMap(status -> Stream.ofNullable(status.getLoadBalancer()))
                .flatMap(balancer -> balancer.getIngress().stream())
                .flatMap(ingress -> Stream.of(ingress.getIp(), ingress.getHostname()));
        return Stream.of(
                        service.getSpec().getClusterIPs().stream(),
                        service.getSpec().getExternalIPs().stream(),
                        balanced)
                .flatMap(each -> each)
                .filter(address -> address != null && !address.equals("None"));
    }

    private static boolean hasDatabasePort(Service service) {
        return service.getSpec().getPorts().stream()
                .anyMatch(port -> PORTS.contains(port.getPort())
                        || (port.getTargetPort() != null
                                && port.getTargetPort().getIntVal() != null
                                && PORTS.contains(port.getTargetPort().getIntVal())));
    }
}
