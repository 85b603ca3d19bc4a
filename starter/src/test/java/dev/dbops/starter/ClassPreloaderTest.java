package dev.dbops.starter;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ClassPreloaderTest {
    /** A command that failed early would leave the classes of its later part out of the archive. */
    @Test
    void itsCommandsGetAsFarAsPrintingAStatus() throws IOException {
        StringWriter printed = new StringWriter();

        ClassPreloader.runCommands(new PrintWriter(printed));

        assertThat(printed.toString())
                .contains("\"steps\"", "id: stop default/pg")
                .doesNotContain("Temporal answered", "dbops: ");
    }
}
