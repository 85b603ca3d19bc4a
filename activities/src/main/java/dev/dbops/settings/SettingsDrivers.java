package dev.dbops.settings;

import dev.dbops.cluster.Hazard;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends each edit to whoever knows it: the engine for its own file's settings, the profile for everything else. */
final class SettingsDrivers {
    private final @Nullable SettingsDriver engine;
    private final ProfileRules profile;

    SettingsDrivers(@Nullable SettingsDriver engine, ProfileRules profile) {
        this.engine = engine;
        this.profile = profile;
    }

    Optional<SettingsDriver> engine() {
        return Optional.ofNullable(engine);
    }

    Optional<Syntax> recognise(String fileName) {
        return engine().flatMap(driver -> driver.recognise(fileName));
    }

    Optional<DatabaseStore> databaseStore() {
        return engine().flatMap(SettingsDriver::databaseStore);
    }

    /** With no member running there is nobody to ask, yet a reconfigure may be just what mends the cluster. */
    List<SettingDiff> examine(Optional<PodExec> member, List<SettingDiff> edits) {
        edits.forEach(profile::requireMutable);
        List<SettingDiff> examined = new ArrayList<>();
        List<SettingDiff> known = known(edits).stream()
                .map(edit -> edit.withChoices(
                        engine().map(driver -> driver.choices(edit.key())).orElse(List.of())))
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

    void parse(PodExec member, List<FileDiff> files, List<SettingDiff> edits) {
        List<FileDiff> own = files.stream()
                .filter(file -> file.changes() && recognise(file.ref().name()).isPresent())
                .toList();
        if (engine != null && !own.isEmpty()) {
            engine.parse(member, own, known(edits));
        }
    }

    List<Hazard> hazards(PodExec member, List<SettingDiff> edits) {
        return engine == null || known(edits).isEmpty() ? List.of() : engine.hazards(member, known(edits));
    }

    Optional<AccessFailure> tryLoginAndWrite(PodExec member) {
        return engine().flatMap(driver -> driver.tryLoginAndWrite(member));
    }

    boolean refusesLogin(PodExec member) {
        return tryLoginAndWrite(member)
                .filter(lockout -> lockout.kind() == AccessFailure.Kind.LOGIN)
                .isPresent();
    }

    boolean reloadWithoutLogin(PodExec member, List<SettingDiff> edits) {
        return engine != null && engine.reloadWithoutLogin(member, known(edits));
    }

    boolean canReload(List<SettingDiff> edits) {
        return others(edits).isEmpty()
                ? known(edits).stream().anyMatch(edit -> edit.effect() != Effect.RESTART)
                : profile.canReload();
    }

    boolean reloadsFrom(String path) {
        return profile.reloadsFrom(path);
    }

    List<ReadBack> reload(PodExec member, List<SettingDiff> edits) {
        if (!others(edits).isEmpty() && profile.canReload()) {
            profile.reload(member);
        }
        return readings(
                edits, engine == null || known(edits).isEmpty() ? List.of() : engine.reload(member, known(edits)));
    }

    List<ReadBack> read(PodExec member, List<SettingDiff> edits) {
        return readings(
                edits, engine == null || known(edits).isEmpty() ? List.of() : engine.read(member, known(edits)));
    }

    private List<ReadBack> readings(List<SettingDiff> edits, List<ReadBack> answers) {
        return Stream.concat(answers.stream(), others(edits).stream().map(ReadBack::unknown))
                .toList();
    }

    boolean readsBack(SettingDiff edit) {
        return engine != null && isKnown(edit) && engine.readsBack(edit);
    }

    private List<SettingDiff> known(List<SettingDiff> edits) {
        return edits.stream().filter(this::isKnown).toList();
    }

    private List<SettingDiff> others(List<SettingDiff> edits) {
        return edits.stream().filter(edit -> !isKnown(edit)).toList();
    }

    private boolean isKnown(SettingDiff edit) {
        boolean include = edit.key().matches("include(_dir|_if_exists)? .*");
        return !edit.wholeFile()
                && !include
                && (edit.file() == null || recognise(edit.file().name()).isPresent());
    }
}
