package dev.dbops.engine.mysql;

import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.failure.Spelling;
import dev.dbops.kubernetes.Redactor;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Validates edited option files, using the output of mysqld's own parser.
 *
 * @param variables the names of the running server's variables
 */
record DraftCheck(Options drafted, Set<String> variables) {
    /** Throws a Refusal if mysqld would reject or ignore an edit. Ignores a failed --validate-config if the unedited files fail it too. */
    void require(List<SettingDiff> edits, BooleanSupplier validBefore) {
        List<SettingDiff> set = edits.stream()
                .filter(edit -> edit.after() != null && MySqlSettings.name(edit).isPresent())
                .toList();
        set.forEach(this::requireOption);
        boolean loadsPlugin = set.stream().anyMatch(edit -> edit.key().contains("plugin_load"));
        Optional<String> error = drafted.optionError()
                .or(() -> drafted.output().stream()
                        .filter(line -> loadsPlugin && line.contains("Can't open shared library"))
                        .findFirst());
        if (error.isPresent()) {
            throw new Refusal("MySQL would not start correctly with these settings: " + Redactor.line(error.get()));
        } else if (!drafted.valid() && validBefore.getAsBoolean()) {
            throw new Refusal("MySQL would not start with these settings, as mysqld --validate-config shows; "
                    + Redactor.quote(String.join("\n", drafted.output())));
        }
        set.forEach(this::requireApplies);
    }

    /** Rejects an option that mysqld does not know, even with a loose- prefix. Names with a dot (MySQL components) are checked on the live server. */
    private void requireOption(SettingDiff edit) {
        String name = MySqlSettings.name(edit).orElseThrow();
        if (drafted.known().isEmpty() || drafted.takes(name) || (name.contains(".") && variables.contains(name))) {
            return;
        } else if (variables.contains(name)) {
            throw new Refusal(
                    name + " is a variable, not a startup option: MySQL would not start with it in its option file"
                            + (drafted.takes("default_" + name) ? "; did you mean default_" + name + "?" : ""));
        }
        throw new Refusal("MySQL has no setting " + name + Spelling.suggestion(name, drafted.known()));
    }

    /** Rejects an edit that a flag or a later file overrides. Skips values that are ambiguous in mysqld's one-line --print-defaults output. */
    private void requireApplies(SettingDiff edit) {
        String name = MySqlSettings.name(edit).orElseThrow();
        String wanted = edit.wanted().orElseThrow();
        if (wanted.matches("(?s)\\s.*|.*(\\s|\\p{Cntrl}.*| --.*)") || name.matches(".*password|plugin_load_add")) {
            return;
        }
        String value = drafted.given(name).orElse(wanted);
        if (!value.equals(wanted)) {
            String source = drafted.flags().containsKey(name)
                    ? "the server's command line"
                    : "a file or a section that MySQL reads later";
            throw new Refusal(
                    name + " would not apply: " + source + " sets it to " + edit.show(value) + "; change it there");
        }
    }
}
