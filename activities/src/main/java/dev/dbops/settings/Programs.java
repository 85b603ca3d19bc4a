package dev.dbops.settings;

import dev.dbops.cluster.Hazard;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.Console;
import dev.dbops.spi.Edit;
import dev.dbops.spi.FileVersion;
import dev.dbops.spi.Lockout;
import dev.dbops.spi.OwnStore;
import dev.dbops.spi.Program;
import dev.dbops.spi.ReadBack;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends each edit to whoever knows it: the engine for its own file's settings, the profile for everything else. */
final class Programs {
    private final @Nullable Program engine;
    private final ProfileRules profile;

    Programs(@Nullable Program engine, ProfileRules profile) {
        this.engine = engine;
        this.profile = profile;
    }

    Optional<Program> engine() {
        return Optional.ofNullable(engine);
    }

    Optional<Syntax> recognise(String fileName) {
        return engine().flatMap(program -> program.recognise(fileName));
    }

    Optional<OwnStore> ownStore() {
        return engine().flatMap(Program::ownStore);
    }

    /** With no member running there is nobody to ask, yet a reconfigure may be just what mends the cluster. */
    List<Edit> examine(Optional<Console> member, List<Edit> edits) {
        edits.forEach(profile::requireMutable);
        List<Edit> examined = new ArrayList<>();
        List<Edit> known = known(edits).stream()
                .map(edit -> edit.withChoices(
                        engine().map(program -> program.choices(edit.key())).orElse(List.of())))
                .toList();
        if (engine != null && !known.isEmpty() && member.isPresent()) {
            examined.addAll(engine.examine(member.get(), known));
        } else if (known.stream().anyMatch(edit -> edit.file() == null)) {
            throw new Refusal("no member runs, and the settings are kept by the database itself");
        } else {
            examined.addAll(known);
        }
        others(edits).forEach(edit -> examined.add(edit.with(profile.effect(edit), null)));
        return examined;
    }

    void parse(Console member, List<FileVersion> files, List<Edit> edits) {
        List<FileVersion> own = files.stream()
                .filter(file -> file.changes() && recognise(file.ref().name()).isPresent())
                .toList();
        if (engine != null && !own.isEmpty()) {
            engine.parse(member, own, known(edits));
        }
    }

    List<Hazard> hazards(Console member, List<Edit> edits) {
        return engine == null || known(edits).isEmpty() ? List.of() : engine.hazards(member, known(edits));
    }

    Optional<Lockout> tryLoginAndWrite(Console member) {
        return engine().flatMap(program -> program.tryLoginAndWrite(member));
    }

    boolean refusesLogin(Console member) {
        return tryLoginAndWrite(member)
                .filter(lockout -> lockout.kind() == Lockout.Kind.LOGIN)
                .isPresent();
    }

    boolean reloadWithoutLogin(Console member, List<Edit> edits) {
        return engine != null && engine.reloadWithoutLogin(member, known(edits));
    }

    boolean canReload(List<Edit> edits) {
        return others(edits).isEmpty()
                ? known(edits).stream().anyMatch(edit -> edit.effect() != Effect.RESTART)
                : profile.canReload();
    }

    boolean reloadsFrom(String path) {
        return profile.reloadsFrom(path);
    }

    List<ReadBack> reload(Console member, List<Edit> edits) {
        if (!others(edits).isEmpty() && profile.canReload()) {
            profile.reload(member);
        }
        return readings(
                edits, engine == null || known(edits).isEmpty() ? List.of() : engine.reload(member, known(edits)));
    }

    List<ReadBack> read(Console member, List<Edit> edits) {
        return readings(
                edits, engine == null || known(edits).isEmpty() ? List.of() : engine.read(member, known(edits)));
    }

    private List<ReadBack> readings(List<Edit> edits, List<ReadBack> answers) {
        return Stream.concat(answers.stream(), others(edits).stream().map(ReadBack::unknown))
                .toList();
    }

    boolean readsBack(Edit edit) {
        return engine != null && isKnown(edit) && engine.readsBack(edit);
    }

    private List<Edit> known(List<Edit> edits) {
        return edits.stream().filter(this::isKnown).toList();
    }

    private List<Edit> others(List<Edit> edits) {
        return edits.stream().filter(edit -> !isKnown(edit)).toList();
    }

    private boolean isKnown(Edit edit) {
        boolean include = edit.key().matches("include(_dir|_if_exists)? .*");
        return !edit.wholeFile()
                && !include
                && (edit.file() == null || recognise(edit.file().name()).isPresent());
    }
}
