package dev.dbops.spi;

import dev.dbops.cluster.Hazard;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.configuration.SettingsBackup;
import dev.dbops.format.Syntax;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks, applies and reads back one database's settings.
 *
 * <p>A reconfigure calls {@link #examine}, {@link #parse} and {@link #hazards} before it writes anything. It then
 * stores the files, calls {@link #reload} or restarts each member, and verifies with {@link #read} and {@link
 * #tryLoginAndWrite}.
 */
public interface SettingsDriver {
    /** Which file a running database loaded its settings from. */
    enum Source {
        THIS_FILE,
        /** The database loaded a copy of the mounted file, and {@link #reload} keeps that copy up to date. */
        KEPT_COPY,
        ANOTHER,
        UNKNOWN
    }

    /** Returns the syntax of the file with this name, or empty if it is not one of the database's own configuration files. */
    Optional<Syntax> recognise(String fileName);

    /** Returns the settings that the database stores itself, such as Patroni's dynamic configuration, or empty if it stores none. */
    default Optional<DatabaseStore> databaseStore() {
        return Optional.empty();
    }

    /** Returns whether the member loaded its settings from the file at this path, from a copy of it, or from another file. */
    default Source source(PodExec member, String path) {
        return Source.UNKNOWN;
    }

    /**
     * Throws a Refusal for setting names and values that the database would reject. Otherwise returns the edits, each marked as needing a
     * reload or a restart. An edit that belongs in the {@link DatabaseStore} is returned with a null file.
     */
    List<SettingDiff> examine(PodExec member, List<SettingDiff> edits);

    /**
     * Checks the new files and their includes with the server's own parser. Refuses a file that the server would not
     * start with, and an edit that another setting would override. Leaves nothing behind.
     *
     * @param files the database's own files that change; {@link PodExec#withFiles} copies them into the member
     * @param edits as {@link #examine} returned them; a file that is replaced whole may have none
     */
    default void parse(PodExec member, List<FileDiff> files, List<SettingDiff> edits) {}

    /** Returns the hazards of applying these setting changes, such as blocks-writes for a setting that makes the database read-only. */
    default List<Hazard> hazards(PodExec member, List<SettingDiff> edits) {
        return List.of();
    }

    /** Returns the setting's valid enum values. Messages show only enum values, numbers and booleans, and mask any other value. */
    default List<String> choices(String key) {
        return List.of();
    }

    /**
     * Logs in on a new connection, and makes a write that leaves nothing behind. On a replica, checks instead for
     * anything that would block writes after a promotion. Throws only if the member cannot be reached at all.
     */
    default Optional<AccessFailure> tryLoginAndWrite(PodExec member) {
        return Optional.empty();
    }

    /**
     * Makes a member that rejects all logins reload its files some other way, such as by a signal.
     *
     * @return false if there is no such way, and the member must be restarted
     */
    default boolean reloadWithoutLogin(PodExec member, List<SettingDiff> edits) {
        return false;
    }

    /** Whether {@link #reload} makes the database read its files. If not, it sends the values itself, and a stale mount does not matter. */
    default boolean reloadsFromFiles() {
        return true;
    }

    /** Applies the edits to a running member, and reads them back. */
    List<ReadBack> reload(PodExec member, List<SettingDiff> edits);

    List<ReadBack> read(PodExec member, List<SettingDiff> edits);

    /** Whether {@link #read} can tell if this edit is in effect. */
    default boolean readsBack(SettingDiff edit) {
        return true;
    }

    /** Returns how each member's new settings are verified, for the operation's result, such as "reads the new values back from MySQL". */
    String evidence();

    /** What a driver must also implement if it marks edits RESTART_PRIMARY_FIRST. */
    interface InPlaceRestart {
        /** Restarts the database process without replacing its pod or changing its role, if a changed setting needs a restart. */
        void restartInPlace(PodExec member);
    }

    /** Cluster-wide settings that the database stores itself, such as Patroni's dynamic configuration. */
    interface DatabaseStore {
        String name();

        Syntax syntax();

        Map<String, String> read(PodExec member);

        /** Returns a command with which the user can view the stored settings. The default is kubectl get of the workload or custom resource. */
        default String showCommand(PodExec member) {
            HasMetadata resource = member.state().resource();
            return "kubectl get -n " + member.state().namespace() + " "
                    + resource.getKind().toLowerCase(Locale.ROOT) + "."
                    + resource.getApiVersion().replaceFirst("/.*", "") + " "
                    + resource.getMetadata().getName() + " -o yaml";
        }

        /** Returns what the next Helm or GitOps deploy will do to a changed setting, such as "will revert this change", for use in a warning. */
        default String atNextDeploy() {
            return "will revert this change, or fail on a conflict, if the source sets it in " + name();
        }

        void write(PodExec member, List<SettingDiff> edits);

        /** Whether the stored value is this value, which the database may have respelled. Null means that the setting is not stored. */
        default boolean holds(@Nullable String stored, @Nullable String value) {
            return Objects.equals(stored, value);
        }

        /** Returns the file in which each member has its own copy of the store, or empty if one write reaches all members. */
        default Optional<SettingsBackup> onEachMember() {
            return Optional.empty();
        }
    }
}
