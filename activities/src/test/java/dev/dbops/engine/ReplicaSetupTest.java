package dev.dbops.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Role;
import dev.dbops.spi.PlainServer.StartupSigns;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicaSetupTest {
    private static final List<String> MEMBERS = List.of("db-0", "db-1");

    private static ReplicaSetup setup(String text) {
        return new ReplicaSetup(new StartupSigns(Pattern.compile("replicaof"), null), Role.UNKNOWN, text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
        [ $(hostname) = db-0 ] || replicaof db-0.db @ db-0 @ false
        [ ${HOSTNAME##*-} -gt 0 ] && replicaof db-0.db @ db-0 @ false
        [ $ordinal -ge 1 ] && [ "$DEBUG" = 1 ] && replicaof db-0.db @ db-0 @ false
        [ "$(hostname)" = db-1 ] && replicaof db-0.db @ db-0 @ true
        [ "$ordinal" -eq 1 ] && replicaof db-0.db @ db-0 @ true
        case $HOSTNAME in *-1) replicaof db-0.db ;; esac @ db-0 @ true
        PRIMARY=db-1 @ db-1 @ false
        MASTER_HOST=db-1.db.svc @ db-1 @ false
        PRIMARY_HOST=db-primary @ db-0 @ false
        """)
    void findsThePodThatAScriptMakesPrimaryAndWhetherItNamesTheReplicas(String text, String primary, boolean named) {
        assertThat(setup(text).primaryAmong(MEMBERS)).isEqualTo(primary);
        assertThat(setup(text).namesItsReplicas(MEMBERS)).isEqualTo(named);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
        [ -f /pg/.cloned ] && exit 0; pg_basebackup; touch /pg/.cloned @ /pg/.cloned
        if [ ! -e "$ROOT/done" ]; then pg_basebackup; date > "$ROOT/done"; fi @ $ROOT/done
        [ -f $PGDATA/../done ] || touch $PGDATA/../done @ $PGDATA/../done
        [ -f /pg/data/standby.signal ] || touch /pg/data/standby.signal @
        [ -f "${PGDATA}/standby.signal" ] || touch "${PGDATA}/standby.signal" @
        [ -s /pg/password ] && pg_basebackup @
        """)
    void findsAMarkerThatARebuildWouldLeave(String script, String marker) {
        assertThat(StartupMarkers.outside(script, List.of("/pg/data")).orElse(null))
                .isEqualTo(marker);
    }
}
