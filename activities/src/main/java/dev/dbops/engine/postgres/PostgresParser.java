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

/** Validates PostgreSQL's configuration with {@code postgres -C}, which needs no login. New values are passed in files, never as arguments. */
record PostgresParser(PodExec member) {
    static final String EDITS = "/dbops/edits.conf";

    /** Shell code that has postgres parse only the file of new values ({@link #EDITS}), and prints parameter $1 or the parse error. */
    static final String TRY = "postgres -C \"$1\" -D \"$data\" --config-file=\"$drafts" + EDITS + "\" 2>&1 || true\n";

    private static final String PARSE = Scripts.read(PostgresParser.class, "parse.sh");

    /** The most parameters to check for being overridden by another file, since each check runs postgres twice. All are verified after the change. */
    private static final int MOST_COMPARED = 40;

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
    /** Returns the new value as PostgreSQL would report it. For example, the DateStyle "german" is reported as "German, DMY". */
    String canonical(SettingDiff edit) {
        return member.withFiles(Map.of(EDITS, file(List.of(edit))), PostgresServer.FIND + TRY, List.of(edit.key()))
                .replaceFirst("\n\\z", "");
    }
}
