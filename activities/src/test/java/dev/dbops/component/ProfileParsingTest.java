package dev.dbops.component;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.failure.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileParsingTest {
    private static final String PROFILE = """
            roleLabel: role
            primaryRole: primary
            switchover:
              image: example/db-tools:1
              command: [sh, -c, 'promote "$DBOPS_CANDIDATE_FQDN"']
            parameters: {dynamic: [log_level], static: [cache_size]}
            """;

    @Test
    void aProfileSavedOnWindowsMeansTheSame() {
        Profile profile = Profile.parse(PROFILE);

        assertThat(profile.parameters())
                .isEqualTo(new Profile.Parameters(List.of("log_level"), List.of("cache_size"), List.of()));
        assertThat(Profile.parse("\uFEFF" + PROFILE.replace("\n", "\r\n"))).isEqualTo(profile);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {rolelabel: role}                                                        | no field rolelabel
            {roleLabel: role}                                                        | go together
            {roleLabel: a, primaryRole: b, switchover: {image: x}}                   | an image and a command
            {roleLabel: a, primaryRole: b, switchover: {image: x, command: hunter2}} | a command is a list
            {roleLabel: a, roleLabel: hunter2}                                       | each key once
            hunter2                                                                  | not a YAML mapping
            """)
    void aMistakeIsNamedWithoutQuotingValues(String text, String message) {
        assertThatThrownBy(() -> Profile.parse(text))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
