package dev.dbops.configuration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.reconfigure.Effect;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingDiffTest {
    private static SettingDiff edit(String key, String before, String after) {
        return new SettingDiff(null, key, before, after, null, false, Effect.RELOAD, List.of());
    }

    @Test
    void onlyNumbersBooleansAndKnownChoicesAreShown() {
        SettingDiff edit = edit("mode", null, null).withChoices(List.of("STRICT", "ansi"));

        assertThat(List.of("16MB", "0.9", "-1", "ON", "64mb 16mb 90", "strict,ANSI", ""))
                .allMatch(edit::shows);
        assertThat(List.of("hunter2", "strict,hunter2", "5up3r", "/path", "cp %p /x"))
                .noneMatch(edit::shows);
        assertThat(edit("requirepass", null, null).show("123456")).isEqualTo(SettingDiff.HIDDEN);
    }

    @Test
    void aComplaintLosesAHiddenValueAndItsPartsButKeepsTheName() {
        SettingDiff edit = edit("log_output", "old-hunter2", "file,KEY=new-hunter2");

        assertThat(SettingDiff.mask(
                        "Variable 'log_output' can't be set to 'KEY=new-hun', near new-hunter2; was old-hunter2",
                        List.of(edit)))
                .isEqualTo("Variable 'log_output' can't be set to '***', near ***; was ***");
    }
}
