package dev.dbops.e2e.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Installed;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Installs the chart, and so its eviction webhook, once for each subclass. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WebhookFixture {
    Lab lab;
    Installed installed;

    @BeforeAll
    void install() {
        lab = Lab.withOwnTaskQueue();
        installed = new Installed(lab);
    }

    @AfterAll
    void uninstall() {
        installed.close();
        lab.close();
    }

    /** Evicts until dbops gives this reason for a delay. Fails at once if an eviction gets through. */
    void awaitDelay(String pod, String reason) {
        Shell.eventually(() -> {
            Shell.Result answer = evict(pod);
            if (answer.exit() == 0) {
                throw new IllegalStateException(pod + " was evicted");
            }
            assertThat(answer.err()).contains("TooManyRequests", "dbops is delaying", reason);
        });
    }

    Shell.Result evict(String pod) {
        return lab.evict(pod, "{}");
    }
}
