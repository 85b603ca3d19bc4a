package dev.dbops.managementcenter.spec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.dbops.failure.Refusal;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecTest {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    @Test
    void emptySpecHasUpstreamsDefaults() throws Exception {
        ManagementCenterSpec spec = read("{persistence: null, externalConnectivity: {}}");
        assertThat(spec.image()).isEqualTo("docker.io/hazelcast/management-center:5.4.1");
        assertThat(spec.persistence()).isEqualTo(new Persistence(true, new Amount("10Gi"), null, ""));
        assertThat(spec.externalConnectivity().type()).isEqualTo(ExternalConnectivity.ServiceType.LoadBalancer);
        assertThat(problems("{}")).isEmpty();
    }

    @Test
    void t20RootPathIsSlashUnlessAnIngressGivesAnother() throws Exception {
        assertThat(read("{}").externalConnectivity().rootPath()).isEqualTo("/");
        assertThat(read("{externalConnectivity: {ingress: {hostname: 'h'}}}")
                        .externalConnectivity()
                        .rootPath())
                .isEqualTo("/");
        assertThat(read("{externalConnectivity: {ingress: {hostname: 'h', path: '/mc'}}}")
                        .externalConnectivity()
                        .rootPath())
                .isEqualTo("/mc");
    }

    @Test
    void deprecatedLicenseFieldCountsOnlyWhenTheNewOneIsEmpty() throws Exception {
        assertThat(read("{licenseKeySecret: 'old'}").licenseSecret()).contains("old");
        assertThat(read("{licenseKeySecret: 'old', licenseKeySecretName: 'new'}")
                        .licenseSecret())
                .contains("new");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {version: 5.10}                                       | spec.version: must be a string
            {jvm: {args: ['-Dhazelcast.mc.home=/tmp']}}           | spec.jvm.args: must leave hazelcast.mc.home at /data
            {repository: 'hazelcast/mc:5.5'}                      | spec.repository: must have no tag
            {imagePullPolicy: 'always'}                           | spec.imagePullPolicy: must be Always, IfNotPresent or Never
            {securityProviders: {}}                               | spec.securityProviders: unknown field (the fields here are annotations,
            {externalConnectivity: {type: 'Headless'}}            | spec.externalConnectivity.type: must be one of [ClusterIP, NodePort, LoadBalancer]
            {externalConnectivity: {ingress: {}}}                 | spec.externalConnectivity.ingress.hostname: is required
            {externalConnectivity: {ingress: {hostname: 'h', path: 'mc'}}} | spec.externalConnectivity.ingress.path: must be a plain path that begins with '/'
            {externalConnectivity: {ingress: {hostname: 'h', path: '/a -Dx'}}} | spec.externalConnectivity.ingress.path: must be
            {hazelcastClusters: {address: 'a'}}                   | spec.hazelcastClusters: must be a list
            {hazelcastClusters: [null]}                           | spec.hazelcastClusters[0]: is required
            {hazelcastClusters: [{address: 'a'}, {address: 'b'}]} | spec.hazelcastClusters[1].name: 'dev' is used twice
            {hazelcastClusters: [{name: '../x', address: 'a'}]}   | spec.hazelcastClusters[0].name: must be letters
            {hazelcastClusters: [{address: 'a', tls: {secretName: '', mutualAuthentication: 'Required'}}]} | spec.hazelcastClusters[0].tls.secretName: must not be empty
            {jvm: {args: ['-Xmx1g -Xms1g']}}                      | spec.jvm.args[0]: must be one argument
            {jvm: {args: ['-Da=$(MC_LICENSE)']}}                  | spec.jvm.args[0]: must be one argument
            {labels: {team: 'two words'}}                         | spec.labels.team: must be at most 63
            {persistence: {size: '10GB'}}                         | spec.persistence.size: '10GB' is not a quantity
            {persistence: {size: 0}}                              | spec.persistence.size: must be more than zero
            {persistence: {enabled: 'true'}}                      | spec.persistence.enabled: must be true or false
            {resources: {requests: {cpu: 0.5}}}                   | spec.resources.requests.cpu: a fraction must be in quotes
            {resources: {requests: {cpu: 2}, limits: {cpu: '1500m'}}} | spec.resources.requests.cpu: 2 is above the limit of 1500m
            {licenseKeySecretName: 'mc'}                          | metadata.name: the Secret 'mc' is an input
            {securityProvider: {ldap: {url: 'ldap://x'}}}         | spec.securityProvider.ldap.credentialsSecretName: is required
            """)
    void badSpecIsRefusedWithItsTruePath(String spec, String problem) throws Exception {
        assertThat(problems(spec)).singleElement().asString().startsWith(problem);
    }

    @Test
    void allProblemsAreReportedTogether() throws Exception {
        String ldap = """
                {securityProvider: {ldap: {url: 'directory', credentialsSecretName: '', userDN: 'a', groupDN: 'b',
                 userSearchFilter: 'c', groupSearchFilter: 'd', adminGroups: ['cn=a,dc=b'], userGroups: [],
                 readonlyUserGroups: ['r'], metricsOnlyGroups: ['m']}}}""";
        assertThat(SpecRules.problems("9lives", Map.of(VolumePolicy.ANNOTATION, "keep"), read(ldap)))
                .map(problem -> problem.replaceAll(":.*", "").replaceAll(".*\\.", ""))
                .containsExactly(
                        "name", "dev/volume-policy", "url", "credentialsSecretName", "adminGroups[0]", "userGroups");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {storageClass: 'fast'}          | {storageClass: 'fast', size: '10240Mi'}     | ""
            {existingVolumeClaimName: 'a'}  | {existingVolumeClaimName: 'a', size: '1Gi'} | ""
            {}                              | {size: '10G'}                               | size
            {}                              | {storageClass: ''}                          | storageClass
            {}                              | {enabled: false}                            | enabled
            {}                              | {existingVolumeClaimName: 'a'}              | existingVolumeClaimName
            """)
    void persistenceIsComparedByValue(String before, String after, String changed) throws Exception {
        List<String> changes = read("{persistence: " + after + "}")
                .persistence()
                .changesFrom(read("{persistence: " + before + "}").persistence());
        assertThat(String.join("", changes).replaceAll("spec.persistence.(\\w+):.*", "$1"))
                .isEqualTo(changed);
    }

    @Property(seed = "6", tries = 100)
    void equalAmountsCompareEqualInEverySpelling(@ForAll @IntRange(max = 1_000_000) int n) {
        BigDecimal value = BigDecimal.valueOf(n * 1024_000L);
        for (String text : List.of(
                n * 1000L + "Ki", n * 1024L + "k", n * 1024L + "e3", n * 1024_000_000L + "m", value.toString())) {
            assertThat(new Amount(text).value()).isEqualByComparingTo(value);
        }
    }

    @Property(seed = "6", tries = 500)
    void anyShapeIsEitherAcceptedOrExplainedInUsersTerms(@ForAll("shapes") String spec) throws Exception {
        assertThat(problems(spec))
                .allSatisfy(problem -> assertThat(problem)
                        .matches("(spec|metadata).*: .+")
                        .doesNotContain("java.", "dev.dbops", "Cannot"));
    }

    @Provide
    Arbitrary<String> shapes() {
        Arbitrary<String> keys = Arbitraries.of(
                "persistence",
                "size",
                "enabled",
                "hazelcastClusters",
                "address",
                "tls",
                "jvm",
                "args",
                "labels",
                "resources",
                "limits",
                "scheduling",
                "tolerations",
                "externalConnectivity",
                "type",
                "route",
                "hostname",
                "securityProvider",
                "ldap");
        return Arbitraries.recursive(
                () -> Arbitraries.of("null", "1", "0.5", "true", "''", "'x'", "{}", "[]"),
                inner -> inner.flatMap(value -> keys.flatMap(
                        key -> Arbitraries.of("{" + key + ":" + value + "}", "{" + key + ":[" + value + "]}"))),
                0,
                3);
    }

    private static List<String> problems(String spec) throws JsonProcessingException {
        try {
            return SpecRules.problems("mc", Map.of(), read(spec));
        } catch (Refusal e) {
            return List.of(e.getMessage());
        }
    }

    private static ManagementCenterSpec read(String spec) throws JsonProcessingException {
        return SpecReader.read(JSON.readTree(spec));
    }
}
