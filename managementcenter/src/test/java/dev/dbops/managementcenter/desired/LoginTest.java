package dev.dbops.managementcenter.desired;

import static dev.dbops.managementcenter.LoginStep.KEEP;
import static dev.dbops.managementcenter.LoginStep.REMOVE_LDAP;
import static dev.dbops.managementcenter.LoginStep.SET_UP_LDAP;
import static dev.dbops.managementcenter.desired.Fixtures.LDAP;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class LoginTest {
    private static final String SAVED = login(LDAP, "old", "claim", null).annotationFor(KEEP);

    @Test
    void secondStepCannotComeBeforeTheFirst() {
        Login fresh = login(LDAP, "old", "", null);
        assertThat(fresh.due()).isEqualTo(SET_UP_LDAP);
        assertThat(fresh.allows(KEEP)).isFalse();
        assertThat(login(LDAP, "old", "claim", fresh.annotationFor(SET_UP_LDAP)).allows(KEEP))
                .isTrue();
    }

    @Test
    void lateRepeatOfTheFirstStepIsNotAllowed() {
        Login done = login(LDAP, "old", "claim", SAVED);
        assertThat(done.due()).isEqualTo(KEEP);
        assertThat(done.allows(SET_UP_LDAP)).isFalse();
    }

    @Test
    void newSettingsPasswordOrClaimNeedSettingUpAgain() {
        assertThat(login(LDAP.replace("readers", "viewers"), "old", "claim", SAVED)
                        .due())
                .isEqualTo(SET_UP_LDAP);
        assertThat(login(LDAP, "new", "claim", SAVED).due()).isEqualTo(SET_UP_LDAP);
        assertThat(login(LDAP, "old", "another claim", SAVED).due()).isEqualTo(SET_UP_LDAP);
        assertThat(login(LDAP + "version: 5.5.0", "old", "claim", SAVED).due()).isEqualTo(KEEP);
    }

    @Test
    void ldapIsRemovedOnlyWhereItWasSetUp() {
        assertThat(login("{}", "", "claim", null).due()).isEqualTo(KEEP);
        assertThat(login("{}", "", "claim", SAVED).due()).isEqualTo(REMOVE_LDAP);
        Owner owner = Fixtures.owner("{}");
        Inputs none = new Inputs(owner.spec(), Map.of());
        assertThat(Login.of(owner, none, "claim", Optional.empty(), true).due()).isEqualTo(REMOVE_LDAP);
    }

    @Test
    void unusableCredentialsAreNamedButNotShown() {
        Owner owner = Fixtures.owner(LDAP);
        assertThat(Fixtures.withPassword(owner, "").problems())
                .singleElement()
                .asString()
                .contains("no value for the key 'password'");
        assertThat(Fixtures.withPassword(owner, "hunter2\n").problems())
                .singleElement()
                .asString()
                .contains("line break")
                .doesNotContain("hunter2");
        assertThat(new Inputs(owner.spec(), Map.of()).problems())
                .containsExactly("spec.securityProvider.ldap.credentialsSecretName: the Secret 'ldap' does not exist");
    }

    @Property(seed = "6", tries = 200)
    void anyPasswordSurvivesTheArgumentFile(
            @ForAll
                    @CharRange(from = ' ', to = '~')
                    @Chars({'"', '\\', '\'', '#', '@', ' '})
                    @StringLength(min = 1, max = 20)
                    String password)
            throws Exception {
        Path file = Files.createTempFile("ldap", ".args");
        Files.writeString(
                file, Fixtures.withPassword(Fixtures.owner(LDAP), password).ldapArguments());
        CommandLine tool = new CommandLine(CommandLine.Model.CommandSpec.create()).setUnmatchedArgumentsAllowed(true);
        var arguments = tool.parseArgs("@" + file).expandedArgs();
        Files.delete(file);
        assertThat(arguments).containsExactly("--ldap-username=cn=admin", "--ldap-password=" + password);
    }

    private static Login login(String spec, String password, String claimUid, String note) {
        Owner owner = Fixtures.owner(spec);
        return Login.of(owner, Fixtures.withPassword(owner, password), claimUid, Optional.ofNullable(note), false);
    }
}
