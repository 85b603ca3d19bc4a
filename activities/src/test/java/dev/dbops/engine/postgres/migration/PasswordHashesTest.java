package dev.dbops.engine.postgres.migration;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PasswordHashesTest {
    /** The password, salt and iterations are those of the example in RFC 7677. */
    @Test
    void aScramHashMatchesOnlyItsPassword() {
        assertThat(PasswordHashes.matches(Servers.SCRAM_OF_PENCIL, "user", "pencil"))
                .isTrue();
        assertThat(PasswordHashes.matches(Servers.SCRAM_OF_PENCIL, "user", Servers.SCRAM_OF_PENCIL))
                .isTrue();
        assertThat(PasswordHashes.matches(Servers.SCRAM_OF_PENCIL, "user", "Pencil"))
                .isFalse();
    }

    @Test
    void anMd5HashIsSaltedWithTheRole() {
        assertThat(PasswordHashes.matches("md506d701b4dd9f7cbb00816251a451b978", "app", "pencil"))
                .isTrue();
        assertThat(PasswordHashes.matches("md506d701b4dd9f7cbb00816251a451b978", "other", "pencil"))
                .isFalse();
    }

    @Property(seed = "1", tries = 200)
    void aMalformedHashMatchesNothing(@ForAll String salt, @ForAll String key) {
        assertThat(PasswordHashes.matches("SCRAM-SHA-256$1:" + salt + "$" + key + ":AA==", "app", "pencil"))
                .isFalse();
    }
}
