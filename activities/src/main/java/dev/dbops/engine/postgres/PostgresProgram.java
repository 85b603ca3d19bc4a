package dev.dbops.engine.postgres;

import dev.dbops.engine.postgres.Psql.Line;
import dev.dbops.engine.postgres.Psql.Parameter;
import dev.dbops.engine.postgres.Psql.Server;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.Console;
import dev.dbops.spi.Edit;
import dev.dbops.spi.Program;
import dev.dbops.spi.ReadBack;
import dev.dbops.spi.ReadBack.State;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** PostgreSQL, set through postgresql.conf. Whoever manages it may have limits of its own, and may keep some parameters elsewhere. */
public class PostgresProgram implements Program {
    /** Sources that hide the server's value from our session alone. */
    private static final Set<String> OF_THE_SESSION =
            Set.of("client", "session", "user", "database", "database user", "global", "override");

    @Override
    public Optional<Syntax> recognise(String fileName) {
        return Syntax.ofFile(fileName).filter(Syntax.POSTGRESQL::equals);
    }

    @Override
    public List<Edit> examine(Console primary, List<Edit> edits) {
        Map<String, String> values = new LinkedHashMap<>();
        edits.stream()
                .filter(edit -> !edit.secret())
                .forEach(edit -> edit.wanted().ifPresent(value -> values.put(edit.key(), value)));
        Psql.Answer answer = new Psql(primary).describeAndTry(edits, values);
        Server server = answer.server();
        List<Edit> examined = place(primary, edits, server).stream()
                .map(edit -> edit.with(PostgresRules.effect(edit, server.get(edit.key())), edit.builtIn()))
                .toList();
        if (server.broken() != null) {
            throw new Refusal("PostgreSQL already finds fault with its files (" + server.broken()
                    + "), and could not start again; set or unset that parameter in the same request");
        }
        answer.objection().ifPresent(words -> {
            throw new Refusal("PostgreSQL says: " + words);
        });
        return examined;
    }

    /** Checks each edit, and returns it as it is to be stored. */
    protected List<Edit> place(Console primary, List<Edit> edits, Server server) {
        edits.forEach(edit -> PostgresRules.check(edit, server.get(edit.key()), server.names(), null));
        return edits;
    }

    /** Whether the manager starts the server with this parameter, so that not even ALTER SYSTEM overrides it. */
    protected boolean onCommandLine(String key) {
        return false;
    }

    @Override
    public List<ReadBack> reload(Console member, List<Edit> edits) {
        return readings(member, new Psql(member).reloadAndDescribe(edits), edits);
    }

    @Override
    public List<ReadBack> read(Console member, List<Edit> edits) {
        return readings(member, new Psql(member).describe(edits), edits);
    }

    /** Whether the manager has brought the edits to the server's file of this name. If so, the server is made to load it. */
    protected final boolean reloadsWith(Console member, List<Edit> edits, String file) {
        Psql psql = new Psql(member);
        Server server = psql.describe(edits);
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

    private List<ReadBack> readings(Console member, Server server, List<Edit> edits) {
        Psql psql = new Psql(member);
        return edits.stream()
                .map(edit -> isShadowed(edit, edits)
                        ? new ReadBack(edit, State.IN_EFFECT, "")
                        : read(member, psql, server, edit))
                .toList();
    }

    private static boolean isShadowed(Edit edit, List<Edit> edits) {
        return edit.file() != null
                && edits.stream()
                        .anyMatch(other -> other.file() == null
                                && other.after() != null
                                && other.key().equals(edit.key()));
    }

    private ReadBack read(Console member, Psql psql, Server server, Edit edit) {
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
        if (!parameter.means(wanted, parameter.value()) && !(inFiles && isRespelled(psql, edit, parameter, wanted))) {
            return ReadBack.of(edit, false, actual);
        }
        // The one setting that PostgreSQL reports as taken when it was not, and that then stops it from starting.
        if (edit.key().equals("ssl") && parameter.means(wanted, "on") && !psql.offersTls()) {
            return new ReadBack(
                    edit, State.REJECTED, "ssl is on, but PostgreSQL could not load its certificate and key");
        }
        return ReadBack.of(edit, true, actual);
    }

    private static boolean isRespelled(Psql psql, Edit edit, Parameter parameter, String wanted) {
        if (edit.secret() || !Set.of("string", "enum").contains(parameter.type())) {
            return false;
        }
        return edit.key().endsWith("timezone")
                ? wanted.equalsIgnoreCase(parameter.value())
                : psql.canonical(edit.key(), wanted).equals(parameter.value());
    }

    @Override
    public String evidence() {
        return "reads the new values back from PostgreSQL";
    }
}
