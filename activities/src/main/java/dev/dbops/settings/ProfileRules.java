package dev.dbops.settings;

import dev.dbops.component.Profile;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.reconfigure.Effect;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a profile says of settings, where there is no database to ask. Without a profile, every list is empty. */
record ProfileRules(List<String> dynamic, List<String> restart, List<String> immutable, List<String> reloadCommand) {
    static ProfileRules of(Optional<Profile> profile) {
        Profile.Parameters lists =
                profile.map(Profile::parameters).orElse(new Profile.Parameters(List.of(), List.of(), List.of()));
        List<String> reload =
                profile.map(Profile::reload).map(Profile.Reload::command).orElse(List.of());
        return new ProfileRules(lists.dynamic(), lists.needRestart(), lists.immutable(), reload);
    }

    void requireMutable(SettingDiff edit) {
        if (edit.changes() && names(immutable, edit)) {
            throw new Refusal(edit.key() + " is immutable, according to the workload's profile");
        }
    }

    Effect effect(SettingDiff edit) {
        if (names(restart, edit)) {
            return Effect.RESTART;
        }
        if (!names(dynamic, edit)) {
            return Effect.UNKNOWN;
        }
        return canReload() ? Effect.RELOAD : Effect.WATCHED;
    }

    boolean canReload() {
        return !reloadCommand.isEmpty();
    }

    /** Whether the reload command goes to the mounted file, or to its folder, and so not just to a copy. */
    boolean reloadsFrom(String path) {
        String folder = path.substring(0, path.lastIndexOf('/') + 1);
        return reloadCommand.stream().anyMatch(word -> word.contains(path) || word.contains(folder + "*"));
    }

    void reload(PodExec member) {
        member.runReloadCommand(reloadCommand);
    }

    /** A list may leave out the section, so that max_connections stands for mysqld.max_connections too. */
    private static boolean names(List<String> list, SettingDiff edit) {
        String key = plain(edit.key());
        boolean sectioned = edit.file() != null && edit.file().name().matches(".*\\.(cnf|ini)");
        return list.stream()
                .map(ProfileRules::plain)
                .anyMatch(name -> key.equals(name)
                        || (sectioned && key.substring(key.indexOf('.') + 1).equals(name)));
    }

    private static String plain(String key) {
        return key.toLowerCase(Locale.ROOT).replace('-', '_');
    }
}
