package dev.dbops.engine.postgres;

import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.Refusal;
import dev.dbops.format.ConfigFile;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.Redactor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Validates configuration with {@code postgres -C}, which reads the files and exits. It needs no login, and gets values in files. */
record PostgresParser(PodExec member) {
    static final String EDITS = "/dbops/edits.conf";

    /** Shell code that prints the parameter $1 as {@link #EDITS} alone sets it, or the error in that file. */
    static final String TRY = "postgres -C \"$1\" -D \"$data\" --config-file=\"$drafts" + EDITS + "\" 2>&1 || true\n";

    private static final String PARSE = Scripts.read(PostgresParser.class, "parse.sh");

    /** How many parameters are checked for overrides, at two runs of postgres each. The rest are still read back later. */
    private static final int MOST_COMPARED = 40;

    /** The new values, as a configuration file. */
    static String file(List<SettingDiff> edits) {
        StringBuilder text = new StringBuilder();
        for (SettingDiff edit : edits) {
            if (edit.wanted().isPresent()) {
                ConfigFile line = ConfigFile.parse(Syntax.POSTGRESQL, "")
                        .with(edit.key(), edit.wanted().get());
                text.append(line.text()).append('\n');
            }
        }
        return text.toString();
    }

    void validate(List<FileDiff> files, List<SettingDiff> edits) {
        List<SettingDiff> given = edits.stream()
                .filter(edit -> edit.file() != null && edit.after() != null)
                .limit(MOST_COMPARED)
                .toList();
        Map<String, String> texts = new LinkedHashMap<>();
        files.forEach(file -> member.path(file.ref()).ifPresent(path -> texts.put(path, file.after())));
        texts.put("/dbops/paths", String.join("\n", texts.keySet()) + "\n");
        texts.put(EDITS, file(given));
        List<String> keys = given.stream().map(SettingDiff::key).toList();
        String output = member.withFiles(texts, PostgresServer.FIND + PARSE, keys);
        if (output.startsWith("rejected\n")) {
            throw new Refusal("PostgreSQL would not start with the changed files; " + Redactor.quote(output));
        }
        for (String line : output.lines().toList()) {
            if (line.startsWith("overridden ")) {
                throw new Refusal(
                        line.substring(line.indexOf(' ') + 1)
                                + " is also set in a file that PostgreSQL reads later, so the new value would not apply; the view pg_file_settings names that file");
            }
        }
    }
    /** The value as the server would spell it: "german" is "German, DMY". */
    String canonical(SettingDiff edit) {
        return member.withFiles(Map.of(EDITS, file(List.of(edit))), PostgresServer.FIND + TRY, List.of(edit.key()))
                .replaceFirst("\n\\z", "");
    }
}
