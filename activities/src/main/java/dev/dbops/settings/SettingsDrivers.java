package dev.dbops.settings;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Hazard;
import dev.dbops.component.Profile;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Handles each setting with the database's own driver if there is one, or else by the rules in the workload's dbops.dev/profile annotation. */
final class SettingsDrivers {
    private final @Nullable SettingsDriver engine;
    private final Profile.Parameters parameters;
    private final List<String> reloadCommand;

    SettingsDrivers(@Nullable SettingsDriver engine, Optional<Profile> profile) {
        this.engine = engine;
        this.parameters =
                profile.map(Profile::parameters).orElse(new Profile.Parameters(List.of(), List.of(), List.of()));
        this.reloadCommand =
                profile.map(Profile::reload).map(Profile.Reload::command).orElse(List.of());
    }

    Optional<SettingsDriver> engine() {
        return Optional.ofNullable(engine);
    }

    /** Whether the file is one of the database's own configuration files. */
    boolean recognises(FileRef file) {
        return engine != null && engine.recognise(file.name()).isPresent();
    }

    Optional<DatabaseStore> databaseStore() {
        return engine().flatMap(SettingsDriver::databaseStore);
    }

    String databaseStoreName() {
        return databaseStore().map(DatabaseStore::name).orElse("the database");
    }

    /**
     * Validates the changes, and works out whether each needs a reload or a restart. If no member is running, file changes are allowed without the
     * database's checks, since they may be what fixes the cluster.
     */
    List<SettingDiff> examine(Optional<PodExec> member, List<SettingDiff> edits) {
        for (SettingDiff edit : edits) {
            if (edit.changes() && isListed(edit, parameters.immutable())) {
                throw new Refusal(edit.key()
                        + " is immutable, according to the workload's profile (its dbops.dev/profile annotation)");
            }
        }
        List<SettingDiff> known = new ArrayList<>();
        for (SettingDiff edit : known(edits)) {
            known.add(engine == null ? edit : edit.withChoices(engine.choices(edit.key())));
        }
        if (engine != null && !known.isEmpty() && member.isPresent()) {
            known = engine.examine(member.get(), known);
        } else if (known.stream().anyMatch(edit -> edit.file() == null)) {
            throw new Refusal(
                    "no member is running, and these settings are stored in the database itself; start the database first");
        }
        return Stream.concat(known.stream(), others(edits).map(edit -> edit.with(profileEffect(edit), null)))
                .toList();
    }

    private Effect profileEffect(SettingDiff edit) {
        if (isListed(edit, parameters.needRestart())) {
            return Effect.RESTART;
        } else if (!isListed(edit, parameters.dynamic())) {
            return Effect.UNKNOWN;
        }
        return reloadCommand.isEmpty() ? Effect.WATCHED : Effect.RELOAD;
    }

    void parse(PodExec member, List<FileDiff> files, List<SettingDiff> edits) {
        List<FileDiff> own = files.stream()
                .filter(file -> file.changes() && recognises(file.ref()))
                .toList();
        if (engine != null && !own.isEmpty()) {
            engine.parse(member, own, known(edits));
        }
    }

    List<Hazard> hazards(PodExec member, List<SettingDiff> edits) {
        return engine == null || known(edits).isEmpty() ? List.of() : engine.hazards(member, known(edits));
    }

    Optional<AccessFailure> tryLoginAndWrite(PodExec member) {
        return engine == null ? Optional.empty() : engine.tryLoginAndWrite(member);
    }

    /** Tests a login and a write on the member, and returns which of them failed. Returns empty if both work, or the pod cannot be reached. */
    Optional<AccessFailure.Kind> tryLoginIfReachable(PodExec member) {
        try {
            return tryLoginAndWrite(member).map(AccessFailure::kind);
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return Optional.empty();
        }
    }

    boolean refusesLogin(PodExec member) {
        return tryLoginAndWrite(member).map(AccessFailure::kind).orElse(null) == AccessFailure.Kind.LOGIN;
    }

    void reloadWithoutLogin(PodExec member, List<SettingDiff> edits) {
        if (engine != null) {
            engine.reloadWithoutLogin(member, known(edits));
        }
    }

    boolean canReload(List<SettingDiff> edits) {
        return edits.stream().allMatch(this::isKnown)
                ? edits.stream().anyMatch(edit -> edit.effect() != Effect.RESTART)
                : !reloadCommand.isEmpty();
    }

    /** Returns whether the reload command in the dbops.dev/profile annotation names the mounted file or its directory, and so reads no stale copy. */
    boolean reloadsFrom(String path) {
        String directory = path.substring(0, path.lastIndexOf('/') + 1);
        return reloadCommand.stream().anyMatch(word -> word.contains(path) || word.contains(directory + "*"));
    }

    List<ReadBack> reload(PodExec member, List<SettingDiff> edits) {
        if (!edits.stream().allMatch(this::isKnown) && !reloadCommand.isEmpty()) {
            member.runReloadCommand(reloadCommand);
        }
        return readings(
                edits, engine == null || known(edits).isEmpty() ? List.of() : engine.reload(member, known(edits)));
    }

    List<ReadBack> read(PodExec member, List<SettingDiff> edits) {
        return readings(
                edits, engine == null || known(edits).isEmpty() ? List.of() : engine.read(member, known(edits)));
    }

    private List<ReadBack> readings(List<SettingDiff> edits, List<ReadBack> answers) {
        return Stream.concat(answers.stream(), others(edits).map(ReadBack::unknown))
                .toList();
    }

    boolean readsBack(SettingDiff edit) {
        return engine != null && isKnown(edit) && engine.readsBack(edit);
    }

    /** Whether a reload sends the value to the database and reads it back, so that the file in the pod plays no part. */
    boolean sendsValue(SettingDiff edit) {
        return engine != null && !engine.reloadsFromFiles() && readsBack(edit);
    }

    private List<SettingDiff> known(List<SettingDiff> edits) {
        return edits.stream().filter(this::isKnown).toList();
    }

    private Stream<SettingDiff> others(List<SettingDiff> edits) {
        return edits.stream().filter(edit -> !isKnown(edit));
    }

    private boolean isKnown(SettingDiff edit) {
        boolean include = edit.key().matches("include(_dir|_if_exists)? .*");
        return !edit.wholeFile() && !include && (edit.file() == null || recognises(edit.file()));
    }

    /** Returns whether the setting is in the list. The list may omit the INI section: max_connections also matches mysqld.max_connections. */
    private static boolean isListed(SettingDiff edit, List<String> list) {
        String key = normalise(edit.key());
        boolean hasSections = edit.file() != null && edit.file().name().matches(".*\\.(cnf|ini)");
        String bare = hasSections ? key.substring(key.indexOf('.') + 1) : key;
        return list.stream().map(SettingsDrivers::normalise).anyMatch(name -> name.equals(key) || name.equals(bare));
    }

    private static String normalise(String key) {
        return key.toLowerCase(Locale.ROOT).replace('-', '_');
    }
}
