package dev.dbops.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.PodShell;
import dev.dbops.spi.ServerStatus;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlainMySqlTest {
    private static final String OWN =
            "@\nown_version: 10.11.19-MariaDB-0+deb12u1-log\nown_id: 2\nown_local: 0\n@\nFile: pod-x.000003\nPosition: 900\n";
    private static final String CHANNEL = """
            @
            Source_Log_File: binlog.000012
            Read_Source_Log_Pos: 5000
            Relay_Source_Log_File: binlog.000011
            Replica_IO_Running: Yes
            Replica_SQL_Running: Yes
            Exec_Source_Log_Pos: 400
            Seconds_Behind_Source: 3601
            Last_SQL_Errno: 0
            Source_Server_Id: 1
            SQL_Delay: 0
            """;

    private static ServerStatus parse(String output) {
        return PlainMySql.parse("db-1", new Client.Reply(new PodShell.Result(0, output, "")), false);
    }

    private static ServerStatus.Replica replica(String channel) {
        return (ServerStatus.Replica) parse(OWN + channel);
    }

    @Test
    void aServerWithNoChannelIsAPrimary() {
        ServerStatus.Primary primary = (ServerStatus.Primary) parse(OWN);

        assertThat(primary.build().version()).isEqualTo("10.11.19-MariaDB");
        assertThat(primary.position()).isEqualTo(new ServerStatus.Position("000000000003", 900));
    }

    @Test
    void aReplicaIsWhereItHasAppliedUnlessItIsDelayedOnPurpose() {
        ServerStatus.Replica delayed = replica(CHANNEL.replace("SQL_Delay: 0", "SQL_Delay: 3600"));

        assertThat(replica(CHANNEL).position().offset()).isEqualTo(400);
        assertThat(replica(CHANNEL).lag().caughtUp()).isFalse();
        assertThat(delayed.position().offset()).isEqualTo(5000);
        assertThat(delayed.lag().caughtUp()).isTrue();
    }

    @Test
    void anyChannelThatHasStoppedIsAProblem() {
        String broken = CHANNEL.replace("SQL_Running: Yes", "SQL_Running: No").replace("Errno: 0", "Errno: 1062");

        assertThat(replica(CHANNEL).problem()).isNull();
        assertThat(replica(CHANNEL + broken).problem()).contains("stopped applying", "1062");
        assertThat(replica(CHANNEL.replace("IO_Running: Yes", "IO_Running: Connecting"))
                        .problem())
                .contains("not connected");
    }

    @Test
    void anImagesTemporaryServerIsNotTakenForTheRealOne() {
        assertThat(parse(OWN.replace("own_local: 0", "own_local: 1"))).isInstanceOf(ServerStatus.Silent.class);
    }

    @Test
    void outputThatIsCutShortAnywhereIsStillRead() {
        String whole = OWN + CHANNEL;
        IntStream.range(0, whole.length())
                .forEach(length ->
                        assertThat(parse(whole.substring(0, length)).pod()).isEqualTo("db-1"));
    }
}
