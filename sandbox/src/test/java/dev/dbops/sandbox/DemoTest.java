package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class DemoTest extends SimulatedTest {
    @Test
    void theDemoRunsItsFourOperationsAndSaysThatItIsASimulation() {
        StringWriter out = new StringWriter();

        int exit = Main.demonstrate(SANDBOX, new PrintWriter(out));

        assertThat(exit).as("%s", out).isZero();
        assertThat(out.toString())
                .containsSubsequence(
                        "This is a simulation",
                        "$ dbops switchover",
                        "Succeed",
                        "$ dbops reconfigure",
                        "Succeed",
                        "$ dbops stop",
                        "Succeed",
                        "$ dbops start",
                        "Succeed",
                        "./dbops dev");
        SimulatedNamespace shop = SANDBOX.kubernetes().namespace("default");
        assertThat(shop.all(Pod.class)).hasSize(3).allMatch(Pods::ready);
        assertThat(shop.exec("shop-2", List.of("cat", "/etc/db/db.properties")).output())
                .contains("cache_size=128");
    }
}
