package dev.dbops.configuration;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartCommandTest {
    private static StartCommand of(String command, Map<String, String> scripts) {
        return StartCommand.of(
                new ContainerBuilder()
                        .withCommand("bash", "-c", command)
                        .addNewEnv()
                        .withName("EXTRA")
                        .withValue("--hz 20")
                        .endEnv()
                        .build(),
                scripts.keySet().stream()
                        .map(name -> new MountedFile(new FileRef("scripts", name), "db", "/scripts/" + name, true))
                        .toList(),
                file -> scripts.get(file.name()));
    }

    @Test
    void flagsAreFoundInTheScriptsThatTheCommandLeadsTo() {
        StartCommand startup = of(
                "/scripts/start.sh --port 1",
                Map.of(
                        "start.sh", """
                        # --databases is not set
                        redis-cli --user probe ping
                        ARGS+=("--maxmemory" "1gb")
                        . "$(dirname "$0")/more"
                        exec redis-server "${ARGS[@]}"
                        """,
                        "more", "ARGS+=(--save=''); : start.sh",
                        "sentinel.sh", "redis-server --sentinel"));

        assertThat(startup.flags())
                .extracting(flag -> flag.name() + " in " + flag.place())
                .containsExactly(
                        "port in the pod template",
                        "hz in the pod template's variable EXTRA",
                        "maxmemory in the script start.sh of ConfigMap scripts",
                        "save in the script more of ConfigMap scripts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', textBlock = """
            cp /conf/db.conf "${TARGET}"                  ! true
            [ -f /data/db.conf ] || cp -L /conf/* /data   ! true
            cp -r /conf/. /data                           ! true
            envsubst </conf/db.conf >/data/db.conf        ! true
            sed s/a/b/ "/conf/db.conf" | tee /data/x      ! true
            cp /conf/other.conf /data; db /conf/db.conf   ! false
            cp /conf/db.conf.sample /old/conf/db.conf     ! false
            export $(cat /conf/db.conf 2>/dev/null)       ! false
            """)
    void aCopyIsToldFromOtherUses(String command, boolean copies) {
        assertThat(of("sh /scripts/init.sh", Map.of("init.sh", command))
                        .copying("/conf/db.conf")
                        .isPresent())
                .isEqualTo(copies);
    }
}
