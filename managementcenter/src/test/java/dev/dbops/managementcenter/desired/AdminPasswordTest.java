package dev.dbops.managementcenter.desired;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AdminPasswordTest {
    @Property(seed = "3", tries = 200)
    void generatedPasswordMeetsManagementCentersRules(@ForAll long seed) {
        assertThat(AdminPassword.generate(new Random(seed)))
                .hasSizeGreaterThan(20)
                .containsPattern("[A-Za-z]")
                .containsPattern("\\d")
                .containsPattern("[^A-Za-z\\d ]")
                .doesNotContainPattern("[A-Za-z]{2}|\\d{2}");
    }

    @Test
    void eachResourceGetsItsOwnAndThenKeepsIt() {
        String first = new AdminPassword(Optional.empty()).files().get("admin-password");

        assertThat(new AdminPassword(Optional.empty()).files()).doesNotContainValue(first);
        assertThat(stored(first).files()).containsEntry("admin-password", first);
        assertThat(stored(first).digest())
                .isEqualTo(stored(first).digest())
                .isNotEqualTo(stored("other").digest());
    }

    @Test
    void passwordWithALineBreakIsRefusedAndNotShown() {
        assertThatThrownBy(() -> stored("hunter2\n").files())
                .hasMessageContaining("line break")
                .hasMessageNotContaining("hunter2");
    }

    private static AdminPassword stored(String password) {
        return new AdminPassword(Optional.of(Fixtures.secret(Map.of("admin-password", password))));
    }
}
