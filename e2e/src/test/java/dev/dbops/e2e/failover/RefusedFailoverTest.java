package dev.dbops.e2e.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The deployments that dbops never fails over. */
class RefusedFailoverTest {
    private final Lab lab = new Lab();

    @AfterEach
    void delete() {
        lab.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            etcd                                       | kv    | its engine is etcd
            profile                                    | toy   | its engine is profile
            operators/patroni-common operators/zalando | pg    | of Zalando
            redis                                      | cache | dbops fails over only
            """)
    void isRefusedByName(String manifests, String cluster, String words) {
        Stream.of(manifests.split(" ")).forEach(name -> lab.apply(Lab.manifest(name)));

        Shell.eventually(() -> {
            Shell.Result result = lab.dbops("failover", cluster, "--accept", "data-loss", "--dry-run");
            assertThat(result.expect(2).all()).contains(words);
        });
    }
}
