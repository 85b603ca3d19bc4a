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

/** A second postgres, which only reads its configuration and exits. It needs no login, and values reach it in files. */
record PostgresParser(PodExec member) {
    static final String EDITS = "/dbops/edits.conf";

    /** Shell text that prints the parameter $1 as {@link #EDITS} alone sets it, or else what is wrong there. */
    static final String TRY = "postgres -C \"$1\" -D \"$data\" --config-file=\"$drafts" + EDITS + "\" 2>&1 || true\n";

    private static final String PARSE = Scripts.read(PostgresParser.class, "parse.sh");

    /** Each takes two runs of postgres. The others are still read back. */
    private static final int MOST_COMPARED = 40;

    /** The edits' new values as a file. */
    static String file(List<SettingDiff> edits) {
        StringBuilder text = new StringBuilder();
        for (SettingDiff edit : edits) {
            edit.wanted()
                    .ifPresent(value -> text.append(ConfigFile.parse(Syntax.POSTGRESQL, "")
                                    .with(edit.key(), value)
                                    .text())
                            .append('\n'));
        }
        return text.toString();
    }

    void requireSound(List<FileDiff> files, List<SettingDiff> edits) {
        List<SettingDiff> given = edits.stream()
                .filter(edit -> edit.file() != null && edit.after() != null)
                .limit(MOST_COMPARED)
                .toList();
        Map<String, String> texts = new LinkedHashMap<>();
        files.forEach(file -> member.path(file.ref()).ifPresent(path -> texts.put(path, file.after())));
        texts.put("/dbops/paths", String.join("\n", texts.keySet()) + "\n");
        texts.put(EDITS, file(given));
        String output = member.withFiles(
                texts,
                PostgresServer.FIND + PARSE,
                given.stream().map(SettingDiff::key).toList());
        if (output.startsWith("rejected\n")) {
            throw new Refusal("PostgreSQL would not start with the changed files; " + Redactor.quote(output));
        }
        output.lines()
                .filter(line -> line.startsWith("overridden "))
                .findFirst()
                .ifPresent(line -> {
                    throw new Refusal(
                            line.substring(line.indexOf(' ') + 1)
                                    + " is also set in a file that PostgreSQL reads later, so the new value would not apply; the view pg_file_settings names that file");
                });
    }

    /** The value as the server would spell it: "german" is "German, DMY". */
    String canonical(SettingDiff edit) {
        return member.withFiles(Map.of(EDITS, file(List.of(edit))), PostgresServer.FIND + TRY, List.of(edit.key()))
                .replaceFirst("\n\\z", "");
    }
}
