package dev.dbops.engine.mysql;

import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.configuration.SettingsBackup;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.format.Syntax;
import dev.dbops.spi.SettingsDriver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The variables that SET PERSIST stores in each server's data directory. They override its option files. */
record PersistedVariables(Client client) implements SettingsDriver.DatabaseStore {
    private static final SettingsBackup BACKUP = new SettingsBackup("mysqld-auto.cnf");
    private static final String READ =
            "SELECT CONCAT('mysqld.', VARIABLE_NAME), VARIABLE_VALUE FROM performance_schema.persisted_variables;";
    private static final Duration LIMIT = Duration.ofSeconds(30);

    @Override
    public String name() {
        return "MySQL's persisted variables";
    }

    @Override
    public Syntax syntax() {
        return Syntax.MYSQL;
    }

    @Override
    public Optional<SettingsBackup> onEachMember() {
        return Optional.of(BACKUP);
    }

    @Override
    public String showCommand(PodExec member) {
        return member.kubectlExec() + " mysql -p -e 'TABLE performance_schema.persisted_variables'";
    }

    @Override
    public String atNextDeploy() {
        return "will keep this change, because SET PERSIST stores it in the data directory, where it overrides the source's files and flags";
    }

    @Override
    public Map<String, String> read(PodExec member) {
        return client.run(member.state(), member.pod(), READ).required().rows();
    }

    @Override
    public boolean holds(@Nullable String stored, @Nullable String value) {
        return (stored == null || value == null)
                ? Objects.equals(stored, value)
                : stored.equals(value) || Values.same(value, stored);
    }

    /** Stores the values for the next start. A reload applies them to the running server. */
    @Override
    public void write(PodExec member, List<SettingDiff> edits) {
        Map<String, String> running = client.run(member.state(), member.pod(), "SHOW GLOBAL VARIABLES;")
                .required()
                .rows();
        StringBuilder statements = new StringBuilder();
        for (SettingDiff edit : edits) {
            String name = MySqlSettings.name(edit).orElseThrow();
            String value = edit.after();
            statements
                    .append(
                            value == null
                                    ? "RESET PERSIST IF EXISTS " + name
                                    : "SET PERSIST_ONLY " + name + " = "
                                            + Values.expression(value, running.getOrDefault(name, "")))
                    .append(';');
        }
        String script = "data=$(" + Client.piped("SELECT @@datadir;") + ") || exit\n" + BACKUP.save()
                + Client.piped(statements.toString());
        Client.Reply reply = client.shell(member.state(), member.pod(), script, LIMIT);
        if (reply.error().filter(error -> !error.ofConnection()).isPresent()) {
            throw new PermanentFailure("on " + member.name() + ", " + SettingDiff.mask(reply.describeError(), edits));
        }
        reply.required();
    }
}
