package dev.dbops.engine.postgres;

import dev.dbops.cluster.Hazard;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.ReadBack.State;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.engine.postgres.Psql.Line;
import dev.dbops.engine.postgres.Psql.Parameter;
import dev.dbops.engine.postgres.Psql.Server;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.SettingsDriver;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Changes PostgreSQL's settings through postgresql.conf. Subclasses handle Patroni or an operator, which restrict some settings and store some elsewhere. */
public class PostgresSettings implements SettingsDriver {
    /** The file that ALTER SYSTEM writes, which overrides every other. */
    static final String AUTO_CONF = "postgresql.auto.conf";

    /** The values of pg_settings.source which mean that dbops' psql session has its own value for a parameter, and so cannot see the server-wide value. */
    private static final Set<String> OF_THE_SESSION =
            Set.of("client", "session", "user", "database", "database user", "global", "override");

    @Override
    public Optional<Syntax> recognise(String fileName) {
        return Syntax.ofFile(fileName).filter(Syntax.POSTGRESQL::equals);
    }

    @Override
    public List<SettingDiff> examine(PodExec primary, List<SettingDiff> edits) {
        Psql psql = new Psql(primary);
        Psql.Validation validation = psql.describeAndValidate(edits);
        Server server = validation.server();
        List<SettingDiff> requested = new ArrayList<>();
        for (SettingDiff edit : edits) {
            List<String> choices = server.get(edit.key()).choices();
            requested.add(choices == null ? edit : edit.withChoices(choices));
        }
        List<SettingDiff> examined = placeMaskingValues(primary, requested, server).stream()
                .map(edit -> edit.with(PostgresRules.effect(edit, server.get(edit.key())), edit.builtIn()))
                .toList();
        if (server.broken() != null) {
            throw new Refusal("PostgreSQL's configuration already has an error (" + server.broken()
                    + "), so it could not start again; set or unset that parameter in the same request");
        }
        if (validation.error().isPresent()) {
            String error = validation.error().get();
            throw new Refusal("PostgreSQL says: " + error + validChoices(error, examined));
        }
        // A missing preload library would block all logins, as Patroni or an operator changes all members at once.
        Optional<String> missing = psql.missingLibrary(examined.stream()
                .filter(edit -> edit.file() == null && edit.changes())
                .filter(edit -> edit.key().matches("(session|local)_preload_libraries"))
                .toList());
        if (missing.isPresent()) {
            throw new Refusal(missing.get() + " names a library that " + primary.name()
                    + " does not have, so every login would fail; check its spelling");
        }
        return examined;
    }

    private static String validChoices(String error, List<SettingDiff> edits) {
        for (SettingDiff edit : edits) {
            boolean named = error.toLowerCase(Locale.ROOT).contains('"' + edit.key() + '"');
            if (named && !edit.choices().isEmpty() && !edit.key().endsWith("timezone")) {
                return "; it takes " + String.join(", ", edit.choices());
            }
        }
        return "";
    }

    /** Calls {@link #place}, and masks values in any Kubernetes error, because an admission webhook may quote a value that is a secret. */
    private List<SettingDiff> placeMaskingValues(PodExec primary, List<SettingDiff> edits, Server server) {
        try {
            return place(primary, edits, server);
        } catch (Refusal refusal) {
            String words = String.valueOf(refusal.getMessage());
            throw words.startsWith("Kubernetes says") ? new Refusal(SettingDiff.mask(words, edits)) : refusal;
        }
    }

    @Override
    public List<String> choices(String key) {
        return PostgresRules.words(key);
    }

    @Override
    public void parse(PodExec member, List<FileDiff> files, List<SettingDiff> edits) {
        List<SettingDiff> effective =
                edits.stream().filter(edit -> !isShadowed(edit, edits)).toList();
        new PostgresParser(member).validate(files, effective);
    }

    @Override
    public List<Hazard> hazards(PodExec primary, List<SettingDiff> edits) {
        return PostgresHarm.of(
                edits, () -> Optional.ofNullable(PostgresLogin.attempt(primary).session()));
    }

    @Override
    public Optional<AccessFailure> tryLoginAndWrite(PodExec member) {
        return PostgresLogin.attempt(member).lockout();
    }

    @Override
    public boolean reloadWithoutLogin(PodExec member, List<SettingDiff> edits) {
        return new Psql(member).signalReload();
    }

    /** Validates each setting change. A subclass may also redirect a change from postgresql.conf to where Patroni or an operator stores it. */
    protected List<SettingDiff> place(PodExec primary, List<SettingDiff> edits, Server server) {
        edits.forEach(edit -> PostgresRules.check(edit, server.get(edit.key()), server.names(), null));
        return edits;
    }

    /** Whether the new value applies even if ALTER SYSTEM has set another, as one on the server's command line does. */
    protected boolean overridesAlterSystem(SettingDiff edit) {
        return false;
    }

    /** Returns the file through which the {@link DatabaseStore}'s value of the parameter reaches the server. */
    protected Optional<String> storePath(Server server, Parameter parameter) {
        return Optional.of(server.mainFile());
    }

    @Override
    public List<ReadBack> reload(PodExec member, List<SettingDiff> edits) {
        return readBack(member, new Psql(member).reloadAndDescribe(edits), edits);
    }

    @Override
    public List<ReadBack> read(PodExec member, List<SettingDiff> edits) {
        return readBack(member, new Psql(member).describe(edits), edits);
    }

    /** Reloads PostgreSQL once a Kubernetes operator has written the new values to the configuration file {@code file}. Returns whether it reloaded. */
    protected final boolean reloadsWith(PodExec member, List<SettingDiff> edits, String file) {
        Psql psql = new Psql(member);
        Server server;
        try {
            server = psql.describe(edits);
        } catch (IllegalStateException unanswered) {
            if (PostgresLogin.attempt(member).refusedBySetting()) {
                return psql.signalReload(); // a setting blocks logins, so reload with SIGHUP
            }
            throw unanswered;
        }
        boolean inFiles = edits.stream().allMatch(edit -> {
            Line line = server.get(edit.key()).line();
            if (edit.after() == null) {
                return line == null || !line.file().endsWith("/" + file);
            }
            // If another included file overrides the new value, reload anyway; verification reports that later.
            return line != null
                    && (line.value().equals(edit.after())
                            || !(line.file().endsWith("/" + file) || line.file().equals(server.mainFile())));
        });
        if (inFiles) {
            psql.reloadAndDescribe(edits);
        }
        return inFiles;
    }

    private List<ReadBack> readBack(PodExec member, Server server, List<SettingDiff> edits) {
        return edits.stream()
                .map(edit ->
                        isShadowed(edit, edits) ? new ReadBack(edit, State.IN_EFFECT, "") : read(member, server, edit))
                .toList();
    }

    private static boolean isShadowed(SettingDiff edit, List<SettingDiff> edits) {
        Stream<SettingDiff> inDatabase = edits.stream().filter(other -> other.file() == null && other.after() != null);
        return edit.file() != null && inDatabase.map(SettingDiff::key).anyMatch(edit.key()::equals);
    }

    private ReadBack read(PodExec member, Server server, SettingDiff edit) {
        Parameter parameter = server.get(edit.key());
        String actual = PostgresValues.show(parameter.unit(), parameter.value());
        Line line = parameter.line();
        String wanted = edit.wanted().orElse(null);
        if (wanted == null) {
            Optional<String> home = edit.file() == null ? storePath(server, parameter) : member.path(edit.file());
            return home.isEmpty() || parameter.context().isEmpty()
                    ? ReadBack.of(edit, line == null || parameter.means(line.value(), parameter.value()), actual)
                    : ReadBack.of(edit, !home.get().equals(parameter.sourceFile()), actual);
        }
        if (line != null && line.file().endsWith("/" + AUTO_CONF) && !overridesAlterSystem(edit)) {
            String why = edit.key() + " was set with ALTER SYSTEM, which overrides any file; run ALTER SYSTEM RESET "
                    + edit.key() + " there first";
            return new ReadBack(edit, State.OVERRIDDEN, why);
        }
        boolean inFiles = line != null && line.value().equals(wanted);
        if (line != null && inFiles && line.error() != null && edit.effect() == Effect.RELOAD) {
            return new ReadBack(edit, State.REJECTED, "PostgreSQL rejected " + edit.key() + ": " + line.error());
        }
        // Verify the file instead of pg_settings if our psql session overrides the value, or if it is -1 (auto), which
        // PostgreSQL shows as a computed size.
        if (OF_THE_SESSION.contains(parameter.source()) || (wanted.equals("-1") && edit.effect() != Effect.RELOAD)) {
            return ReadBack.of(edit, line != null && inFiles && line.error() == null, actual);
        }
        if (!parameter.means(wanted, parameter.value()) && !(inFiles && isRespelled(member, edit, parameter, wanted))) {
            return ReadBack.of(edit, false, actual);
        }
        // PostgreSQL reports ssl=on as applied even if the certificate did not load, and then fails at its next start.
        if (edit.key().equals("ssl") && parameter.means(wanted, "on") && !new Psql(member).offersTls()) {
            return new ReadBack(
                    edit, State.REJECTED, "ssl is on, but PostgreSQL could not load its certificate and key");
        }
        return ReadBack.of(edit, true, actual);
    }

    private static boolean isRespelled(PodExec member, SettingDiff edit, Parameter parameter, String wanted) {
        if (!Set.of("string", "enum").contains(parameter.type())) {
            return false;
        }
        return edit.key().endsWith("timezone")
                ? wanted.equalsIgnoreCase(parameter.value())
                : new PostgresParser(member).canonical(edit).equals(parameter.value());
    }

    @Override
    public String evidence() {
        return "reads the new values back from PostgreSQL";
    }
}
