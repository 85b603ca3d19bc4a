package dev.dbops.engine.mysql;

import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.failure.Spelling;
import dev.dbops.kubernetes.Redactor;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Judges drafted option files by what the server's own parser made of them.
 *
 * @param variables the running server's
 */
record DraftCheck(Options drafted, Set<String> variables) {
    /** @param validBefore whether the parser takes the files as they are, and so can be run here at all */
    void require(List<SettingDiff> edits, BooleanSupplier validBefore) {
        List<SettingDiff> set = edits.stream()
                .filter(edit -> edit.after() != null && MySqlSettings.name(edit).isPresent())
                .toList();
        set.forEach(this::requireOption);
        boolean loadsPlugin = set.stream().anyMatch(edit -> edit.key().contains("plugin_load"));
        drafted.objection()
                .or(() -> drafted.said().stream()
                        .filter(line -> loadsPlugin && line.contains("Can't open shared library"))
                        .findFirst())
                .ifPresent(line -> {
                    throw new Refusal("MySQL would not start as asked with these settings: " + Redactor.line(line));
                });
        if (!drafted.valid() && validBefore.getAsBoolean()) {
            throw new Refusal("MySQL would not start with these settings, as mysqld --validate-config shows; "
                    + Redactor.quote(String.join("\n", drafted.said())));
        }
        set.forEach(this::requireApplies);
    }

    /** The parser would pass over a misspelt name that is loose. A component's options show only in a server that runs. */
    private void requireOption(SettingDiff edit) {
        String name = MySqlSettings.name(edit).orElseThrow();
        if (drafted.known().isEmpty() || drafted.takes(name) || (name.contains(".") && variables.contains(name))) {
            return;
        } else if (variables.contains(name)) {
            throw new Refusal(name + " is a variable, but no option: MySQL would not start with it in its file"
                    + (drafted.takes("default_" + name) ? "; did you mean default_" + name + "?" : ""));
        }
        throw new Refusal("MySQL has no setting " + name + Spelling.suggestion(name, drafted.known()));
    }

    /** The parser prints all options on one line, so it is asked only of values that cannot be mistaken there. */
    private void requireApplies(SettingDiff edit) {
        String name = MySqlSettings.name(edit).orElseThrow();
        String wanted = edit.wanted().orElseThrow();
        if (wanted.matches("(?s)\\s.*|.*(\\s|\\p{Cntrl}.*| --.*)") || name.matches(".*password|plugin_load_add")) {
            return;
        }
        drafted.given(name).filter(value -> !value.equals(wanted)).ifPresent(value -> {
            throw new Refusal(name + " would not apply: "
                    + (drafted.flags().containsKey(name)
                            ? "the server's command line"
                            : "a file or a section that MySQL reads later")
                    + " sets it to " + edit.show(value) + "; change it there");
        });
    }
}
