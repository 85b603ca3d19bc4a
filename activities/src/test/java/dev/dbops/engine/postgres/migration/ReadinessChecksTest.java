package dev.dbops.engine.postgres.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadinessChecksTest {
    private final Servers source = Servers.source();
    private final Servers target = Servers.target();

    @Test
    void twoHealthyServersHaveNoFinding() {
        source.role("app", Servers.SCRAM_OF_PENCIL)
                .client("app")
                .with("/configuration/settings/TimeZone/value", "'Etc/UTC'");

        assertThat(findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            /contents/0/withoutIdentity | ['public.t'] | not-ready | in postgres, run ALTER TABLE public.t REPLICA IDENTITY FULL
            /contents/0/largeObjects | 3 | not-ready | 3 large objects
            /contents/0/unlogged | ['public.u'] | not-replicated | ALTER TABLE public.u SET LOGGED
            /contents/0/extensions/- | 'postgis' | not-ready | lacks the extension postgis
            /contents/0/tablespaces | ['fast'] | not-ready | CREATE TABLESPACE "fast"
            /instance/subscriptions | ['s in postgres'] | not-ready | past its fence
            /instance/slots | [{'name': 'debezium', 'logical': true}] | not-replicated | debezium
            /instance/oldPreparedTransactions | 1 | not-ready | pg_prepared_xacts
            /instance/walSenders | 10 | not-ready | dbops reconfigure pg --set max_wal_senders=12
            /instance/databases/0/bytes | 900000000 | blocks-writes | dbops expand new
            /configuration/templateTables | 1 | not-ready | template1
            /configuration/settings/wal_level/value | 'replica' | not-ready | dbops reconfigure pg --set wal_level=logical
            /configuration/settings/TimeZone/value | 'Europe/Berlin' | not-replicated | dbops reconfigure new --set TimeZone=Europe/Berlin
            /configuration/settings/synchronous_standby_names/value | 'ANY 1 (*)' | not-ready | name the standbys
            /version | 180001 | not-ready | older than the 18
            /version | 120020 | not-ready | 13 and later
            """)
    void aTrapOnTheSourceIsOneFindingWithItsRemedy(String pointer, String value, String code, String words) {
        source.with(pointer, value);

        assertThat(findings())
                .singleElement()
                .asString()
                .startsWith(code + ": ")
                .contains(words);
    }

    @Test
    void noRemedyChangesTheSchemaOnceThatIsBlocked() {
        source.with("/contents/0/ownSchema", "true")
                .with("/contents/0/unlogged", "['public.u']")
                .with("/contents/0/largeObjects", "1");

        assertThat(findings()).hasSize(2).noneMatch(finding -> finding.matches(".*(ALTER|column).*"));
    }

    @Test
    void aRoleThatManagesOthersNeedsAdminOptionFromSixteenOn() {
        source.role("tenant", "md5x").with("/globals/roles/-", "{'name': 'manager', 'createRole': true}");
        assertThat(findings()).singleElement().asString().contains("no longer let manager manage tenant");

        source.with("/globals/memberships/-", "{'role': 'tenant', 'member': 'manager', 'admin': true}");
        assertThat(findings()).isEmpty();
    }

    @Test
    void theEncodingOfThePostgresDatabaseMattersOnlyIfItHasTables() {
        source.with("/instance/databases/0/locale/encoding", "'SQL_ASCII'");
        assertThat(findings()).isEmpty();

        source.with("/contents/0/relations", "1");
        assertThat(findings()).singleElement().asString().contains("the encoding SQL_ASCII");
    }

    @Test
    void anMd5HashIsRefusedWhereScramIsDemandedEvenWithNoClientConnected() {
        source.role("app", "md5" + "0".repeat(32));
        assertThat(findings()).isEmpty();

        target.with("/instance/hba/0/method", "'scram-sha-256'");
        assertThat(findings()).singleElement().asString().contains("app has an MD5 hash");
    }

    @Test
    void aClientThatNeededNoPasswordMayNotHaveOne() {
        source.role("app", Servers.SCRAM_OF_PENCIL).client("app").with("/instance/hba/0/method", "'trust'");

        assertThat(findings())
                .singleElement()
                .asString()
                .startsWith("unchecked: app on postgres from 10.0.9.9 logs in by trust");
    }

    @Test
    void theSuperusersPasswordMayDifferUnlessAClientUsesIt() {
        source.with("/globals/roles/0/password", "'" + Servers.SCRAM_OF_PENCIL + "'");
        target.with("/globals/roles/0/password", "'SCRAM-SHA-256$other'").with("/passwords/postgres", "'pen'");
        assertThat(findings()).isEmpty();
        assertThat(wanted(List.of()).passwords()).isEmpty();

        source.client("postgres");
        assertThat(findings()).singleElement().asString().contains("clients log in as postgres");

        target.with("/passwords/postgres", "'pencil'");
        assertThat(findings()).isEmpty();
        assertThat(wanted(List.of()).passwords()).containsExactly(Map.entry("postgres", Servers.SCRAM_OF_PENCIL));
    }

    @Test
    void aPasswordThatTheOperatorWouldPutBackIsRefusedEvenIfTheHashesAreEqualNow() {
        source.role("app", Servers.SCRAM_OF_PENCIL);
        target.role("app", Servers.SCRAM_OF_PENCIL).with("/passwords/app", "'generated'");

        assertThat(findings()).singleElement().asString().contains("another password");
    }

    @Test
    void theDeploymentsOwnRolesAreNeitherAlteredNorDropped() {
        source.role("app", "md5x");
        target.role("gone", "md5y").with("/globals/roles/-", "{'name': 'replicator', 'replication': true}");

        GlobalsCopy.Wanted wanted = wanted(List.of("postgres", "app", "gone", "replicator"));

        assertThat(wanted.roles()).extracting(Globals.Role::name).containsExactly("app");
        assertThat(wanted.dropped()).containsExactly("gone");
    }

    @Test
    void aDatabaseThatIsNewerThanThePairingIsRefused() {
        source.with("/contents/-", "{'name': 'late'}").with("/contents/-", "{'name': 'app'}");
        Findings findings = new Findings();

        new ContentChecks(source.facts(), findings).ofPair(List.of("postgres"), List.of("postgres", "app"));

        assertThat(findings.hazards)
                .singleElement()
                .matches(hazard -> hazard.message().contains("late")
                        && hazard.acceptedIfIn(HazardCode.refusing()).refuses());
    }

    private GlobalsCopy.Wanted wanted(List<String> copiedBefore) {
        return copy().wanted(List.of("postgres"), copiedBefore);
    }

    private GlobalsCopy copy() {
        return new GlobalsCopy(
                source.facts(), target.facts(), target.facts().globals().roleNames());
    }

    private List<String> findings() {
        Findings findings = new Findings();
        Facts from = source.facts();
        Facts to = target.facts();
        new ContentChecks(from, findings).ofSource();
        new ContentChecks(from, findings).ofTarget(to);
        Stream.of(from, to).forEach(server -> new SettingChecks(findings).ofEither(server, 1));
        new SettingChecks(findings).ofTarget(from, to);
        new LoginChecks(copy(), findings).ofClients();
        new LoginChecks(copy(), findings).ofServers(List.of("postgres"));
        return findings.hazards.stream().map(Hazard::explain).toList();
    }
}
