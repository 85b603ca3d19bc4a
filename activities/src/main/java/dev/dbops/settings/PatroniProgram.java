package dev.dbops.settings;

import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import dev.dbops.settings.Psql.Line;
import dev.dbops.settings.Psql.Parameter;
import dev.dbops.settings.Psql.Server;
import dev.dbops.settings.Reading.State;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * PostgreSQL under Patroni. From weakest to strongest, a parameter comes from the mounted postgresql.conf, Patroni's
 * dynamic configuration, Patroni's own file, and ALTER SYSTEM. We write the first two, whichever will win.
 */
final class PatroniProgram implements Program {
    /** Sources that hide the server's value from our session alone. */
    private static final Set<String> OF_THE_SESSION =
            Set.of("client", "user", "database", "database user", "global", "override");

    private final PatroniConfiguration dynamic;

    PatroniProgram(PatroniConfiguration dynamic) {
        this.dynamic = dynamic;
    }

    @Override
    public Optional<Syntax> recognise(String fileName) {
        return Syntax.ofFile(fileName).filter(Syntax.POSTGRESQL::equals);
    }

    @Override
    public Optional<OwnStore> ownStore() {
        return Optional.of(dynamic);
    }

    @Override
    public List<Edit> examine(Console primary, List<Edit> edits) {
        Map<String, String> values = new LinkedHashMap<>();
        edits.stream()
                .filter(edit -> !edit.secret())
                .forEach(edit -> edit.wanted().ifPresent(value -> values.put(edit.key(), value)));
        Psql.Answer answer = new Psql(primary).describeAndTry(edits, values);
        Server server = answer.server();
        Map<String, String> stored = dynamic.read(primary);
        List<Edit> examined = new ArrayList<>();
        for (Edit edit : edits) {
            Parameter parameter = server.get(edit.key());
            PostgresRules.check(edit, parameter, server.names());
            for (Edit placed : place(edit, parameter, server, stored)) {
                Edit known = placed.with(placed.effect(), PostgresRules.patroniDefault(edit.key()));
                examined.add(known.with(PostgresRules.effect(known, parameter), known.builtIn()));
            }
        }
        if (server.broken() != null) {
            throw new Refusal("PostgreSQL already finds fault with its files (" + server.broken()
                    + "), and could not start again; set or unset that parameter in the same request");
        }
        answer.objection().ifPresent(words -> {
            throw new Refusal("PostgreSQL says: " + words);
        });
        return examined;
    }

    private List<Edit> place(Edit edit, Parameter parameter, Server server, Map<String, String> stored) {
        String key = edit.key();
        Line line = parameter.line();
        boolean patronis = PostgresRules.isControlled(key) || stored.containsKey(key);
        if (!patronis && line != null && line.file().equals(server.mainFile())) {
            throw new Refusal(key + " is set by Patroni itself or in its own file, which overrides postgresql.conf;"
                    + " change it there, with --file and the key postgresql.parameters." + key);
        }
        if (!patronis && edit.file() != null) {
            return List.of(edit);
        }
        if (edit.secret() && edit.after() != null) {
            throw new Refusal(key + " belongs in " + dynamic.name() + ", which Kubernetes may keep in an annotation:"
                    + " no place for a secret");
        }
        // A line left in the file would take over from a dynamic value that is removed.
        boolean alsoInFile = edit.after() == null && edit.before() != null && !PostgresRules.isControlled(key);
        return alsoInFile ? List.of(edit, edit.inOwnStore(stored.get(key))) : List.of(edit.inOwnStore(stored.get(key)));
    }

    @Override
    public List<Reading> reload(Console member, List<Edit> edits) {
        if (edits.stream().anyMatch(edit -> edit.file() == null)) {
            dynamic.wake(member);
        }
        return readings(member, new Psql(member).reloadAndDescribe(edits), edits);
    }

    @Override
    public List<Reading> read(Console member, List<Edit> edits) {
        return readings(member, new Psql(member).describe(edits), edits);
    }

    private static List<Reading> readings(Console member, Server server, List<Edit> edits) {
        Psql psql = new Psql(member);
        return edits.stream()
                .map(edit -> isShadowed(edit, edits)
                        ? new Reading(edit, State.IN_EFFECT, "")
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

    private static Reading read(Console member, Psql psql, Server server, Edit edit) {
        Parameter parameter = server.get(edit.key());
        String actual = PostgresValues.show(parameter.unit(), parameter.value());
        Line line = parameter.line();
        String wanted = edit.wanted().orElse(null);
        if (wanted == null) {
            Optional<String> home = edit.file() == null ? Optional.of(server.mainFile()) : member.path(edit.file());
            return home.isEmpty() || parameter.context().isEmpty()
                    ? Reading.of(edit, line == null || parameter.means(line.value(), parameter.value()), actual)
                    : Reading.of(edit, !home.get().equals(parameter.sourceFile()), actual);
        }
        if (line != null && line.file().endsWith("/postgresql.auto.conf") && !PostgresRules.isControlled(edit.key())) {
            return new Reading(
                    edit,
                    State.OVERRIDDEN,
                    edit.key() + " was set with ALTER SYSTEM, which overrides any file; run ALTER SYSTEM RESET "
                            + edit.key() + " there first");
        }
        boolean inFiles = line != null && line.value().equals(wanted);
        if (line != null && inFiles && line.error() != null && edit.effect() == Effect.RELOAD) {
            return new Reading(edit, State.REJECTED, "PostgreSQL says of " + edit.key() + ": " + line.error());
        }
        // With -1 some parameters size themselves, and report the size.
        if (OF_THE_SESSION.contains(parameter.source()) || (wanted.equals("-1") && edit.effect() != Effect.RELOAD)) {
            return Reading.of(edit, line != null && inFiles && line.error() == null, actual);
        }
        if (!parameter.means(wanted, parameter.value()) && !(inFiles && isRespelled(psql, edit, parameter, wanted))) {
            return Reading.of(edit, false, actual);
        }
        // The one setting that PostgreSQL reports as taken when it was not, and that then stops it from starting.
        if (edit.key().equals("ssl") && parameter.means(wanted, "on") && !psql.offersTls()) {
            return new Reading(
                    edit, State.REJECTED, "ssl is on, but PostgreSQL could not load its certificate and key");
        }
        return Reading.of(edit, true, actual);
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
    public void restartInPlace(Console member) {
        dynamic.restartIfPending(member);
    }

    @Override
    public String evidence() {
        return "reads the new values back from PostgreSQL";
    }
}
