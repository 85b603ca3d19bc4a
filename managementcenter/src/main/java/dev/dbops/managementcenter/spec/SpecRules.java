package dev.dbops.managementcenter.spec;

import com.google.common.collect.Lists;
import dev.dbops.failure.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Validates a ManagementCenter without an API server, and reports every problem, not only the first. */
public final class SpecRules {
    private static final String DNS_NAME =
            "(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*";
    private static final String LABEL_WORD = "[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?";

    // A Service name must start with a letter. The pod's controller-revision-hash label adds 11 characters to the name,
    // and may have at most 63.
    private static final Form RESOURCE_NAME = new Form(
            "[a-z]([-a-z0-9]{0,50}[a-z0-9])?",
            "at most 52 lower-case letters, digits and '-', beginning with a letter");
    private static final Form OBJECT_NAME = new Form(DNS_NAME, "a name of lower-case letters, digits, '-' and '.'");
    private static final Form HOST =
            new Form("(\\*\\.)?" + DNS_NAME, "a host name in lower case, with no scheme or port");
    private static final Form REPOSITORY =
            new Form("[A-Za-z0-9][-\\w.:/]*(@sha256)?(?<!/)", "an image name such as hazelcast/management-center");
    private static final Form TAG =
            new Form("\\w[-\\w.]{0,127}(@sha256:\\p{XDigit}{64})?", "an image tag such as 5.4.1");
    private static final Form PULL_POLICY = new Form("Always|IfNotPresent|Never", "Always, IfNotPresent or Never");
    private static final Form CLUSTER_NAME =
            new Form("\\w[-\\w.]{0,199}", "letters, digits, '-', '_' and '.', because it is used as a file name");
    private static final Form ADDRESS =
            new Form("[-\\w.:%\\[\\]]+", "one IP address or DNS name, with or without a port");
    private static final Form PATH =
            new Form("(?!.*//)(?!.*/\\.\\.?(/|$))/[-\\w.~/]*", "a plain path that begins with '/', such as /mc");
    private static final Form JVM_ARGUMENT =
            new Form("(?!.*\\$\\()[^\\s\\p{Cntrl}`]+", "one argument, with no space, backtick or '$('");
    private static final Form LDAP_URL =
            new Form("(?i)ldaps?://\\P{Cntrl}+", "a URL that begins with ldap:// or ldaps://");
    private static final Form LINE = new Form("\\P{Cntrl}+", "one line of text");
    private static final Form GROUP = new Form("[^,;\\p{Cntrl}]+", "one plain group name, with no ',' or ';'");
    private static final Form KEY =
            new Form("([a-z0-9][-a-z0-9.]{0,252}/)?" + LABEL_WORD, "a Kubernetes key such as example.com/team");
    private static final Form LABEL_VALUE =
            new Form("(" + LABEL_WORD + ")?", "at most 63 letters, digits, '-', '_' and '.'");

    /** Matches a JVM argument that moves hazelcast.mc.home off /data. Management Center would then have no users, and let anyone become administrator. */
    private static final Pattern OTHER_HOME = Pattern.compile("-Dhazelcast\\.mc\\.home=(?!/data/?$).*");

    private final List<String> problems = new ArrayList<>();

    private SpecRules() {}

    /** Returns all validation errors in a ManagementCenter's name, annotations and spec. */
    public static List<String> problems(String name, Map<String, String> annotations, ManagementCenterSpec spec) {
        SpecRules rules = new SpecRules();
        rules.require("metadata.name", name, RESOURCE_NAME);
        if (!annotations.getOrDefault(VolumePolicy.ANNOTATION, "Retain").matches("Delete|Retain")) {
            rules.problems.add("metadata.annotations." + VolumePolicy.ANNOTATION + ": must be Delete or Retain");
        }
        if (!annotations.getOrDefault(LocalAdmin.ANNOTATION, LocalAdmin.NONE).equals(LocalAdmin.NONE)) {
            rules.problems.add("metadata.annotations." + LocalAdmin.ANNOTATION
                    + ": must be none (the literal word), or the annotation must be removed");
        }
        rules.container(spec);
        rules.metadata(spec);
        rules.clusters(spec.hazelcastClusters());
        rules.connectivity(spec.externalConnectivity());
        rules.persistence(spec.persistence());
        rules.resources(spec.resources());
        spec.ldap().ifPresent(rules::ldap);
        if (spec.inputSecrets().contains(name)) {
            rules.problems.add(
                    "metadata.name: the Secret '" + name
                            + "' is an input that the spec refers to, but dbops creates its own Secret with the ManagementCenter's name (rename your Secret or the ManagementCenter)");
        }
        return List.copyOf(rules.problems);
    }

    public static void refuseIfAny(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new Refusal(String.join("; ", problems));
        }
    }

    private void container(ManagementCenterSpec spec) {
        require("spec.repository", spec.repository(), REPOSITORY);
        if (spec.repository().substring(spec.repository().lastIndexOf('/') + 1).contains(":")) {
            problems.add("spec.repository: must have no tag (that goes in spec.version)");
        }
        require("spec.version", spec.version(), TAG);
        require("spec.imagePullPolicy", spec.imagePullPolicy(), PULL_POLICY);
        List<String> pullSecrets = Lists.transform(spec.imagePullSecrets(), ManagementCenterSpec.Named::name);
        requireEach("spec.imagePullSecrets", pullSecrets, OBJECT_NAME);
        allow("spec.licenseKeySecretName", spec.licenseKeySecretName(), OBJECT_NAME);
        allow("spec.licenseKeySecret", spec.licenseKeySecret(), OBJECT_NAME);
        requireEach("spec.jvm.args", spec.jvm().args(), JVM_ARGUMENT);
        if (spec.jvm().args().stream().anyMatch(OTHER_HOME.asMatchPredicate())) {
            problems.add("spec.jvm.args: must leave hazelcast.mc.home at /data, where dbops sets up the user accounts");
        }
    }

    private void metadata(ManagementCenterSpec spec) {
        spec.labels().forEach((key, value) -> {
            require("spec.labels: the key '" + key + "'", key, KEY);
            allow("spec.labels." + key, value, LABEL_VALUE);
        });
        spec.annotations().keySet().forEach(key -> require("spec.annotations: the key '" + key + "'", key, KEY));
    }

    private void clusters(List<HazelcastCluster> clusters) {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < clusters.size(); i++) {
            HazelcastCluster cluster = clusters.get(i);
            String field = "spec.hazelcastClusters[" + i + "]";
            require(field + ".name", cluster.name(), CLUSTER_NAME);
            if (!names.add(cluster.name())) {
                problems.add(field + ".name: '" + cluster.name() + "' is used twice (the default name is dev)");
            }
            require(field + ".address", cluster.address(), ADDRESS);
            if (cluster.tls() != null) {
                require(field + ".tls.secretName", cluster.tls().secretName(), OBJECT_NAME);
            }
        }
    }

    private void connectivity(ExternalConnectivity connectivity) {
        ExternalConnectivity.Ingress ingress = connectivity.ingress();
        if (ingress != null) {
            String field = "spec.externalConnectivity.ingress";
            allow(field + ".hostname", ingress.hostname(), HOST);
            allow(field + ".ingressClassName", ingress.ingressClassName(), OBJECT_NAME);
            require(field + ".path", ingress.path(), PATH);
        }
        ExternalConnectivity.Route route = connectivity.route();
        if (route != null) {
            allow("spec.externalConnectivity.route.hostname", route.hostname(), HOST);
        }
    }

    private void persistence(Persistence persistence) {
        allow("spec.persistence.storageClass", Objects.toString(persistence.storageClass(), ""), OBJECT_NAME);
        allow("spec.persistence.existingVolumeClaimName", persistence.existingVolumeClaimName(), OBJECT_NAME);
        if (persistence.makesClaim() && persistence.size().value().signum() == 0) {
            problems.add("spec.persistence.size: must be more than zero");
        }
    }

    private void resources(ManagementCenterSpec.Resources resources) {
        resources.requests().forEach((name, request) -> {
            Amount limit = resources.limits().get(name);
            if (limit != null && request.value().compareTo(limit.value()) > 0) {
                problems.add("spec.resources.requests.%s: %s is above the limit of %s"
                        .formatted(name, request.text(), limit.text()));
            }
        });
        if (!resources.claims().isEmpty()) {
            problems.add("spec.resources.claims: not supported, since the pod has no resource claims to refer to");
        }
    }

    private void ldap(Ldap ldap) {
        String field = "spec.securityProvider.ldap.";
        require(field + "url", ldap.url(), LDAP_URL);
        require(field + "credentialsSecretName", ldap.credentialsSecretName(), OBJECT_NAME);
        require(field + "userDN", ldap.userDN(), LINE);
        require(field + "groupDN", ldap.groupDN(), LINE);
        require(field + "userSearchFilter", ldap.userSearchFilter(), LINE);
        require(field + "groupSearchFilter", ldap.groupSearchFilter(), LINE);
        groups(field + "adminGroups", ldap.adminGroups());
        groups(field + "userGroups", ldap.userGroups());
        groups(field + "readonlyUserGroups", ldap.readonlyUserGroups());
        groups(field + "metricsOnlyGroups", ldap.metricsOnlyGroups());
    }

    private void groups(String field, List<String> groups) {
        if (groups.isEmpty()) {
            problems.add(field + ": needs at least one group");
        }
        requireEach(field, groups, GROUP);
    }

    private void requireEach(String field, List<String> values, Form form) {
        for (int i = 0; i < values.size(); i++) {
            require(field + "[" + i + "]", values.get(i), form);
        }
    }

    private void require(String field, String value, Form form) {
        if (value.isEmpty()) {
            problems.add(field + ": must not be empty");
        }
        allow(field, value, form);
    }

    /** Checks the format of an optional value. The error does not quote the value, because a JVM argument or a URL may hold a password. */
    private void allow(String field, String value, Form form) {
        if (!value.isEmpty() && !form.pattern().matcher(value).matches()) {
            problems.add(field + ": must be " + form.description());
        }
    }

    private record Form(Pattern pattern, String description) {
        Form(String pattern, String description) {
            this(Pattern.compile(pattern), description);
        }
    }
}
