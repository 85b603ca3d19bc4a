package dev.dbops.managementcenter.desired;

import static dev.dbops.managementcenter.LoginStep.KEEP;
import static dev.dbops.managementcenter.LoginStep.REMOVE_LDAP;
import static dev.dbops.managementcenter.LoginStep.SET_UP_LDAP;
import static dev.dbops.managementcenter.desired.Fixtures.LDAP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.managementcenter.LoginStep;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the real script in a real shell, with the variables and files that a pod would get and tools that only record. */
@DisabledOnOs(OS.WINDOWS)
class InitScriptTest {
    private static final String DEV = "hazelcastClusters: [{address: hazelcast}]\n";
    private static final String ADD = "mc-conf.sh|cluster|add|--lenient=true|-H|data|--client-config|config/%s.yaml|";
    private static final String REMOVE = "mc-conf.sh|cluster|remove|-H|data|-cn=%s|";
    private static final String RESET = "hz-mc|conf|security|reset|-H|data|";
    private static final String CREATE = "hz-mc|conf|user|create|--lenient=true|-H|data|-r=admin|@config/admin.args|";
    private static final String UPDATE = "hz-mc|conf|user|update-password|-H|data|@config/admin.args|";
    private static final String CONFIGURE =
            "hz-mc|conf|ldap|configure|-H|data|--url=ldap://directory:389|@config/ldap.args|"
                    + "--user-dn=ou=users,dc=example|--group-dn=ou=groups,dc=example|--user-search-filter=cn={0}|"
                    + "--group-search-filter=member={0}|--admin-groups=admins,on call|--read-write-groups=users|"
                    + "--read-only-groups=readers|--metrics-only-groups=metrics|";

    @TempDir
    Path image;

    private int exitCode;

    /** The one in the Secret; empty where the resource asks for no administrator. */
    private Optional<String> adminPassword = Optional.empty();

    @BeforeEach
    void installTools() throws IOException {
        Files.createDirectories(image.resolve("bin"));
        Files.createDirectories(image.resolve("config"));
        for (String tool : List.of("hz-mc", "mc-conf.sh")) {
            Path file = Files.writeString(image.resolve("bin/" + tool), """
                    #!/bin/sh
                    printf '%s|' "${0##*/}" "$@" >>calls; echo >>calls
                    if [ "$3" = get ]; then cat provider; fi
                    [ ! -e "refuse-$2" ] && [ ! -e "refuse-$3" ]
                    """);
            assertThat(file.toFile().setExecutable(true)).isTrue();
        }
    }

    @Test
    void t19NothingToConfigureRunsNothing() throws Exception {
        assertThat(start("{}", KEEP)).isEmpty();
        assertThat(exitCode).isZero();
    }

    @Test
    void t19ClustersAreAddedInSpecOrder() throws Exception {
        assertThat(start(DEV, KEEP)).containsExactly(ADD.formatted("dev"));
        assertThat(start("hazelcastClusters: [{name: prod, address: a}, {address: hazelcast}]", KEEP))
                .containsExactly(ADD.formatted("prod"), ADD.formatted("dev"));
    }

    @Test
    void t19LdapIsResetThenConfigured() throws Exception {
        assertThat(start(LDAP, SET_UP_LDAP)).containsExactly(RESET, CONFIGURE);
    }

    @Test
    void t19ClustersComeBeforeLdap() throws Exception {
        assertThat(start(DEV + LDAP, SET_UP_LDAP)).containsExactly(ADD.formatted("dev"), RESET, CONFIGURE);
    }

    @Test
    void restartDuringOrAfterTheFirstStepResetsNothing() throws Exception {
        start(LDAP, SET_UP_LDAP);
        assertThat(start(LDAP, SET_UP_LDAP)).isEmpty();
        assertThat(start(LDAP, KEEP)).isEmpty();
        assertThat(exitCode).isZero();
    }

    @Test
    void removingLdapResetsTheProviderOnce() throws Exception {
        start(LDAP, SET_UP_LDAP);
        assertThat(start("{}", REMOVE_LDAP)).containsExactly(RESET);
        assertThat(start("{}", REMOVE_LDAP)).isEmpty();
    }

    @Test
    void changedAndDroppedClustersAreRemoved() throws Exception {
        start(DEV, KEEP);
        assertThat(start("hazelcastClusters: [{address: elsewhere}]", KEEP))
                .containsExactly(REMOVE.formatted("dev"), ADD.formatted("dev"));
        assertThat(start("{}", KEEP)).containsExactly(REMOVE.formatted("dev"));
        assertThat(start("{}", KEEP)).isEmpty();
    }

    @Test
    void volumeThatLostItsLdapSettingsDoesNotStartOpen() throws Exception {
        assertThat(start(LDAP, KEEP)).isEmpty();
        assertThat(exitCode).isOne();
        assertThat(image.resolve("why")).content().contains("lost its LDAP settings");
    }

    @Test
    void withoutPersistenceLdapIsSetUpAtAnOrdinaryStart() throws Exception {
        assertThat(start(LDAP + "persistence: {enabled: false}", KEEP)).containsExactly(RESET, CONFIGURE);
    }

    @Test
    void failedSetUpStopsTheStartAndIsTriedAgain() throws Exception {
        Path refusal = Files.createFile(image.resolve("refuse-ldap"));
        start(LDAP, SET_UP_LDAP);
        assertThat(exitCode).isOne();
        assertThat(image.resolve("why")).content().contains("setting up LDAP failed");
        Files.delete(refusal);
        assertThat(start(LDAP, SET_UP_LDAP)).containsExactly(RESET, CONFIGURE);
    }

    @Test
    void shellSyntaxInAFieldStaysText() throws Exception {
        String filter = "$(touch made) `touch made` $HOME \"; touch made; \\ *";
        String spec = LDAP.replace("cn={0}", "'" + filter + "'") + "    nestedGroupSearch: true\n";
        assertThat(start(spec, SET_UP_LDAP))
                .last()
                .isEqualTo(CONFIGURE.replace("cn={0}", filter) + "--nested-group-search|");
        assertThat(image.resolve("made")).doesNotExist();
    }

    @Test
    void withoutLdapThereIsAnAdministratorBeforeTheServerStarts() throws Exception {
        adminPassword = Optional.of("f1r5t-pw");
        assertThat(start("{}", KEEP)).containsExactly(CREATE);
        assertThat(exitCode).isZero();
        assertThat(image.resolve("config/admin.args")).hasContent("\"--username=dbops\"\n\"--password=f1r5t-pw\"");
        assertThat(image.resolve("data/.dbops/admin")).content().doesNotContain("f1r5t");
    }

    @Test
    void volumeOfAnEarlierReleaseGainsAnAdministratorAndLosesNoUser() throws Exception {
        start(DEV, KEEP);
        adminPassword = Optional.of("f1r5t-pw");
        assertThat(start(DEV, KEEP)).containsExactly(ADD.formatted("dev"), CREATE);
    }

    @Test
    void passwordIsSetAgainOnlyWhenTheSecretHasAnother() throws Exception {
        adminPassword = Optional.of("f1r5t-pw");
        start("{}", KEEP);
        assertThat(start("{}", KEEP)).containsExactly(CREATE);

        adminPassword = Optional.of("s3c0nd-pw");
        Path refusal = Files.createFile(image.resolve("refuse-update-password"));
        start("{}", KEEP);
        assertThat(exitCode).isOne();
        Files.delete(refusal);
        assertThat(start("{}", KEEP)).containsExactly(CREATE, UPDATE);
        assertThat(start("{}", KEEP)).containsExactly(CREATE);
    }

    @Test
    void theStartThatRemovesLdapCreatesTheAdministrator() throws Exception {
        start(LDAP, SET_UP_LDAP);
        adminPassword = Optional.of("f1r5t-pw");
        assertThat(start("{}", REMOVE_LDAP)).containsExactly(RESET, CREATE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            { "currentProvider" : "SAML" }     | 0
            { "currentProvider" : "Dev Mode" } | 1
            { "currentProvider" : null }       | 1
            Unmatched argument: get            | 1
            """)
    void withNoAdministratorItStartsOnlyIfAnotherProviderAsksForALogin(String provider, int expected) throws Exception {
        adminPassword = Optional.of("f1r5t-pw");
        Files.createFile(image.resolve("refuse-user"));
        Files.writeString(image.resolve("provider"), provider);
        assertThat(start("{}", KEEP)).doesNotContain(RESET);
        assertThat(exitCode).isEqualTo(expected);
    }

    private List<String> start(String spec, LoginStep step) throws Exception {
        Owner owner = Fixtures.owner(spec);
        Inputs inputs = Fixtures.withPassword(owner, "password");
        try (var mounted = Files.list(image.resolve("config"))) {
            mounted.forEach(file -> assertThat(file.toFile().delete()).isTrue());
        }
        Optional<AdminPassword> admin = adminPassword.map(
                password -> new AdminPassword(Optional.of(Fixtures.secret(Map.of("admin-password", password)))));
        Secret files = ConfigFiles.secret(owner, inputs, admin, Map.of());
        for (String name : files.getData().keySet()) {
            Files.write(image.resolve("config").resolve(name), Fixtures.file(files, name));
        }
        ProcessBuilder shell = new ProcessBuilder("sh", "config/init.sh").directory(image.toFile());
        shell.environment()
                .putAll(Map.of("DBOPS_DATA", "data", "DBOPS_CONFIG", "config", "DBOPS_TERMINATION_LOG", "why"));
        Environment.of(owner.spec(), Login.of(owner, inputs, "claim", Optional.empty(), false), admin, step)
                .forEach(variable -> shell.environment()
                        .put(variable.getName(), variable.getValue().replace("$$", "$")));
        Path calls = Files.writeString(image.resolve("calls"), "");
        exitCode = shell.start().waitFor();
        return Files.readAllLines(calls);
    }
}
