package dev.dbops.e2e.reconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.util.Base64;

final class Histories {
    private Histories() {}

    /** A history with its payloads decoded, so that a search for a secret can find one. */
    static String payloads(Lab lab, String id) {
        String history = lab.history(id);
        return history
                + new Shell.Result(0, history, "")
                        .json().findValuesAsText("data").stream()
                                .map(data -> new String(Base64.getDecoder().decode(data), UTF_8))
                                .collect(joining("\n"));
    }
}
