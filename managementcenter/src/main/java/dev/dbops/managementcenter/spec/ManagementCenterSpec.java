package dev.dbops.managementcenter.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A ManagementCenter's spec. Defaults are applied here as well as in the CRD, because the command line validates files offline. */
public record ManagementCenterSpec(
        @JsonProperty(defaultValue = REPOSITORY) @JsonPropertyDescription("The image, without its tag.")
        String repository,

        @JsonProperty(defaultValue = VERSION) @JsonPropertyDescription("The image's tag.")
        String version,

        @JsonProperty(defaultValue = PULL_POLICY) String imagePullPolicy,
        List<Named> imagePullSecrets,

        @JsonPropertyDescription("A Secret with the key license-key. Optional.")
        String licenseKeySecretName,

        @JsonPropertyDescription("Deprecated: used only when licenseKeySecretName is empty.")
        String licenseKeySecret,

        @JsonPropertyDescription("The clusters to connect to.")
        List<HazelcastCluster> hazelcastClusters,

        @JsonProperty(defaultValue = "{\"type\":\"LoadBalancer\"}")
        ExternalConnectivity externalConnectivity,

        @JsonProperty(defaultValue = "{\"enabled\":true,\"size\":\"10Gi\"}")
        @JsonPropertyDescription("Where /data is kept. It cannot change once the StatefulSet exists.")
        Persistence persistence,

        Scheduling scheduling,
        Resources resources,
        Jvm jvm,

        @JsonPropertyDescription("Put on every object and on the pod.")
        Map<String, String> labels,

        @JsonPropertyDescription("Put on every object but the Ingress and the pod.")
        Map<String, String> annotations,

        SecurityProvider securityProvider) {

    private static final String REPOSITORY = "docker.io/hazelcast/management-center";
    private static final String VERSION = "5.4.1";
    private static final String PULL_POLICY = "IfNotPresent";

    public ManagementCenterSpec {
        repository = requireNonNullElse(repository, REPOSITORY);
        version = requireNonNullElse(version, VERSION);
        imagePullPolicy = requireNonNullElse(imagePullPolicy, PULL_POLICY);
        imagePullSecrets = requireNonNullElse(imagePullSecrets, List.of());
        licenseKeySecretName = requireNonNullElse(licenseKeySecretName, "");
        licenseKeySecret = requireNonNullElse(licenseKeySecret, "");
        hazelcastClusters = requireNonNullElse(hazelcastClusters, List.of());
        externalConnectivity = requireNonNullElse(externalConnectivity, ExternalConnectivity.DEFAULT);
        persistence = requireNonNullElse(persistence, Persistence.DEFAULT);
        scheduling = requireNonNullElse(scheduling, new Scheduling(null, List.of(), Map.of(), List.of()));
        resources = requireNonNullElse(resources, new Resources(Map.of(), Map.of(), List.of()));
        jvm = requireNonNullElse(jvm, new Jvm(List.of()));
        labels = requireNonNullElse(labels, Map.of());
        annotations = requireNonNullElse(annotations, Map.of());
        securityProvider = requireNonNullElse(securityProvider, new SecurityProvider(null));
    }

    public String image() {
        return repository + ":" + version;
    }

    public Optional<String> licenseSecret() {
        return Stream.of(licenseKeySecretName, licenseKeySecret)
                .filter(name -> !name.isEmpty())
                .findFirst();
    }

    public Optional<Ldap> ldap() {
        return Optional.ofNullable(securityProvider.ldap());
    }

    /** Returns the names of the licence, LDAP and TLS Secrets that the spec refers to. */
    public List<String> inputSecrets() {
        Stream<String> tls = hazelcastClusters.stream()
                .flatMap(cluster -> Stream.ofNullable(cluster.tls()))
                .map(HazelcastCluster.Tls::secretName);
        return Stream.of(licenseSecret().stream(), ldap().map(Ldap::credentialsSecretName).stream(), tls)
                .flatMap(names -> names)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    public record Named(String name) {
        public Named {
            name = requireNonNullElse(name, "");
        }
    }

    /** The pod's scheduling settings. They stay as raw JSON, because they are copied to the pod unchanged and the API server validates them. */
    public record Scheduling(
            @Nullable JsonNode affinity,
            List<JsonNode> tolerations,
            Map<String, String> nodeSelector,
            List<JsonNode> topologySpreadConstraints) {
        public Scheduling {
            tolerations = requireNonNullElse(tolerations, List.of());
            nodeSelector = requireNonNullElse(nodeSelector, Map.of());
            topologySpreadConstraints = requireNonNullElse(topologySpreadConstraints, List.of());
        }
    }

    public record Resources(Map<String, Amount> requests, Map<String, Amount> limits, List<Named> claims) {
        public Resources {
            requests = requireNonNullElse(requests, Map.of());
            limits = requireNonNullElse(limits, Map.of());
            claims = requireNonNullElse(claims, List.of());
        }
    }

    public record Jvm(
            @JsonPropertyDescription("One JVM argument per item, with no spaces.")
            List<String> args) {
        public Jvm {
            args = requireNonNullElse(args, List.of());
        }
    }

    public record SecurityProvider(@Nullable Ldap ldap) {}
}
