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
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** PostgreSQL, set through postgresql.conf. Whoever manages it may have limits of its own, and may keep some parameters elsewhere. */
public class PostgresSettings implements SettingsDriver {
    /** Sources that hide the server's value from our session alone. */
    private static final Set<String> OF_THE_SESSION =
            Set.of("client", "session", "user", "database", "database user", "global", "override");

    @Override
    public Optional<Syntax> recognise(String fileName) {
        return Syntax.ofFile(fileName).filter(Syntax.POSTGRESQL::equals);
    }

    @Override
    public List<SettingDiff> examine(PodExec primary, List<SettingDiff> edits) {
        Psql.Answer answer = new Psql(primary).describeAndTry(edits);
        Server server = answer.server();
        List<SettingDiff> examined =
                placeDiscreetly(
                                primary,
                                edits.stream()
                                        .map(edit -> withChoices(edit, server))
                                        .toList(),
                                server)
                        .stream()
                        .map(edit -> edit.with(PostgresRules.effect(edit, server.get(edit.key())), edit.builtIn()))
                        .toList();
        if (server.broken() != null) {
            throw new Refusal("PostgreSQL already finds fault with its files (" + server.broken()
                    + "), and could not start again; set or unset that parameter in the same request");
        }
        answer.objection().ifPresent(words -> {
            throw new Refusal("PostgreSQL says: " + words
                    + examined.stream()
                            .filter(edit -> !edit.choices().isEmpty()
                                    && !edit.key().endsWith("timezone")
                                    && words.toLowerCase(Locale.ROOT).contains('"' + edit.key() + '"'))
                            .map(edit -> "; it takes " + String.join(", ", edit.choices()))
                            .findFirst()
                            .orElse(""));
        });
        // What a manager keeps reaches every member at once, so no replica can try it first.
        new Psql(primary)
                .missingLibrary(examined.stream()
                        .filter(edit -> edit.file() == null
                                && edit.changes()
                                && edit.key().matches("(session|local)_preload_libraries"))
                        .toList())
                .ifPresent(key -> {
                    throw new Refusal(key + " names a library that " + primary.name()
                            + " does not have, so every login would fail; check its spelling");
                });
        return examined;
    }

    private static SettingDiff withChoices(SettingDiff edit, Server server) {
        List<String> choices = server.get(edit.key()).choices();
        return choices == null ? edit : edit.withChoices(choices);
    }

    /** An operator's webhook quotes the value that it objects to. */
    private List<SettingDiff> placeDiscreetly(PodExec primary, List<SettingDiff> edits, Server server) {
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
        new PostgresParser(member)
                .requireSound(
                        files,
                        edits.stream().filter(edit -> !isShadowed(edit, edits)).toList());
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

    /** Checks each edit, and returns it as it is to be stored. */
    protected List<SettingDiff> place(PodExec primary, List<SettingDiff> edits, Server server) {
        edits.forEach(edit -> PostgresRules.check(edit, server.get(edit.key()), server.names(), null));
        return edits;
    }

    /** Whether the manager starts the server with this parameter, so that not even ALTER SYSTEM overrides it. */
    protected boolean onCommandLine(String key) {
        return false;
    }

    @Override
    public List<ReadBack> reload(PodExec member, List<SettingDiff> edits) {
        return readings(member, new Psql(member).reloadAndDescribe(edits), edits);
    }

    @Override
    public List<ReadBack> read(PodExec member, List<SettingDiff> edits) {
        return readings(member, new Psql(member).describe(edits), edits);
    }

    /** Whether the manager has brought the edits to the server's file of this name. If so, the server is made to load it. */
    protected final boolean reloadsWith(PodExec member, List<SettingDiff> edits, String file) {
        Psql psql = new Psql(member);
        Server server;
        try {
            server = psql.describe(edits);
        } catch (IllegalStateException unanswered) {
            if (PostgresLogin.attempt(member).refusedBySetting()) {
                return psql.signalReload(); // the proof of a login comes next, and judges it
            }
            throw unanswered;
        }
        boolean inFiles = edits.stream().allMatch(edit -> {
            Line line = server.get(edit.key()).line();
            if (edit.after() == null) {
                return line == null || !line.file().endsWith("/" + file);
            }
            // Behind another included file it cannot be seen, and the read-back will say so.
            return line != null
                    && (line.value().equals(edit.after())
                            || !(line.file().endsWith("/" + file) || line.file().equals(server.mainFile())));
        });
        if (inFiles) {
            psql.reloadAndDescribe(edits);
        }
        return inFiles;
    }

    private List<ReadBack> readings(PodExec member, Server server, List<SettingDiff> edits) {
        Psql psql = new Psql(member);
        return edits.stream()
                .map(edit -> isShadowed(edit, edits)
                        ? new ReadBack(edit, State.IN_EFFECT, "")
                        : read(member, psql, server, edit))
                .toList();
    }

    private static boolean isShadowed(SettingDiff edit, List<SettingDiff> edits) {
        return edit.file() != null
                && edits.stream()
                        .anyMatch(other -> other.file() == null
                                && other.after() != null
                                && other.key().equals(edit.key()));
    }

    private ReadBack read(PodExec member, Psql psql, Server server, SettingDiff edit) {
        Parameter parameter = server.get(edit.key());
        String actual = PostgresValues.show(parameter.unit(), parameter.value());
        Line line = parameter.line();
        String wanted = edit.wanted().orElse(null);
        if (wanted == null) {
            Optional<String> home = edit.file() == null ? Optional.of(server.mainFile()) : member.path(edit.file());
            return home.isEmpty() || parameter.context().isEmpty()
                    ? ReadBack.of(edit, line == null || parameter.means(line.value(), parameter.value()), actual)
                    : ReadBack.of(edit, !home.get().equals(parameter.sourceFile()), actual);
        }
        if (line != null && line.file().endsWith("/postgresql.auto.conf") && !onCommandLine(edit.key())) {
            return new ReadBack(
                    edit,
                    State.OVERRIDDEN,
                    edit.key() + " was set with ALTER SYSTEM, which overrides any file; run ALTER SYSTEM RESET "
                            + edit.key() + " there first");
        }
        boolean inFiles = line != null && line.value().equals(wanted);
        if (line != null && inFiles && line.error() != null && edit.effect() == Effect.RELOAD) {
            return new ReadBack(edit, State.REJECTED, "PostgreSQL says of " + edit.key() + ": " + line.error());
        }
        // With -1 some parameters size themselves, and report the size.
        if (OF_THE_SESSION.contains(parameter.source()) || (wanted.equals("-1") && edit.effect() != Effect.RELOAD)) {
            return ReadBack.of(edit, line != null && inFiles && line.error() == null, actual);
        }
        if (!parameter.means(wanted, parameter.value()) && !(inFiles && isRespelled(member, edit, parameter, wanted))) {
            return ReadBack.of(edit, false, actual);
        }
        // The one setting that PostgreSQL reports as taken when it was not, and that then stops it from starting.
        if (edit.key().equals("ssl") && parameter.means(wanted, "on") && !psql.offersTls()) {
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
