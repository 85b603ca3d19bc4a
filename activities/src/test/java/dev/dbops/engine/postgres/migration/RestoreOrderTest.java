package dev.dbops.engine.postgres.migration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class RestoreOrderTest {
    private static final List<String> ORDINARY = List.of("app", "my app");

    @Test
    void anOwnersObjectsAreRestoredWithItsRightsAndPrivilegesComeLast() {
        RestoreOrder order = RestoreOrder.of("""
                ; section own
                ; Archive created at 2030-01-05
                9; 1255 16390 FUNCTION public user_search(text) postgres
                ; section pre-data
                1; 2615 16400 SCHEMA ACL app
                2; 0 0 ACL - SCHEMA ACL app
                3; 3079 16401 EXTENSION - citext\s
                4; 1255 16402 FUNCTION public user_search(text) postgres
                5; 1259 16403 TABLE ACL t app
                6; 2604 16404 DEFAULT ACL t id app
                7; 1259 16405 TABLE public of my app
                ; section post-data
                8; 2606 16406 CONSTRAINT ACL t t_pkey app
                9; 2620 16407 TRIGGER ACL t dbops_migrate app
                10; 6104 16408 PUBLICATION - dbops_migrate postgres
                11; 826 16409 DEFAULT ACL - DEFAULT PRIVILEGES FOR TABLES app
                12; 3466 16410 EVENT TRIGGER - dbops_migrate_end postgres
                13; 3466 16411 EVENT TRIGGER - audit postgres
                """, ORDINARY);

        assertThat(order.beforeRows()).containsExactly(run(null, 1, 3), run("app", 5, 6), run("my app", 7));
        assertThat(order.afterRows()).containsExactly(run("app", 8), run(null, 2, 11, 13));
    }

    @Property(seed = "1", tries = 300)
    void noNameGetsAnOwnersExpressionRestoredByTheSuperuser(
            @ForAll("kinds") String kind, @ForAll("names") String schema, @ForAll("names") String name) {
        String listing =
                "; section pre-data\n7; 1259 16405 " + kind + " " + schema + " " + name + " app\n; section post-data\n";

        RestoreOrder order = RestoreOrder.of(listing, ORDINARY);

        assertThat(order.afterRows()).isEmpty();
        assertThat(order.beforeRows())
                .singleElement()
                .matches(run -> run.owner() != null && run.entries().equals(List.of(7)));
    }

    @Provide
    Arbitrary<String> kinds() {
        return Arbitraries.of(
                "TABLE",
                "TABLE ATTACH",
                "DEFAULT",
                "DOMAIN",
                "VIEW",
                "INDEX",
                "CHECK CONSTRAINT",
                "FUNCTION",
                "POLICY",
                "SEQUENCE");
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.of("ACL", "COMMENT", "postgres", "my", "-", "TYPE", "; section own", "\u2028", "\u0085", "t")
                .list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(words -> String.join(" ", words));
    }

    private static RestoreOrder.Run run(String owner, Integer... entries) {
        return new RestoreOrder.Run(owner, List.of(entries));
    }
}
