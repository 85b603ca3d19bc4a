package dev.dbops.spi;

import dev.dbops.cluster.Hazard;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.format.Syntax;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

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
        /** A copy, which {@link #reload} keeps up to date. */
        KEPT_COPY,
        ANOTHER,
        UNKNOWN
    }

    /** The file's syntax, if it is one of the database's own configuration files. */
    Optional<Syntax> recognise(String fileName);

    /** The settings that the database stores itself, outside any mounted file, if it has such a store. */
    default Optional<DatabaseStore> databaseStore() {
        return Optional.empty();
    }

    /** Whether the member loaded the file at this path, and not a copy of it. */
    default Source source(PodExec member, String path) {
        return Source.UNKNOWN;
    }

    /**
     * Refuses names and values that the database would reject. Returns the edits, each with its effect (reload or
     * restart) and its real location: one that belongs in the {@link DatabaseStore} has no file.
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

    /** The harm that these edits would do, such as blocks-writes. */
    default List<Hazard> hazards(PodExec member, List<SettingDiff> edits) {
        return List.of();
    }

    /** The setting's enum values. Only these, numbers and booleans are shown to users; other values are masked. */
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

    /** Applies the edits to a running member, and reads them back. */
    List<ReadBack> reload(PodExec member, List<SettingDiff> edits);

    /** Reads the member's current values: one result per edit. */
    List<ReadBack> read(PodExec member, List<SettingDiff> edits);

    /** Whether {@link #read} can tell if this edit is in effect. */
    default boolean readsBack(SettingDiff edit) {
        return true;
    }

    /** Restarts the database in its pod and in its current role, if a setting is pending a restart. */
    default void restartInPlace(PodExec member) {
        throw new UnsupportedOperationException("a driver that reports RESTART_PRIMARY_FIRST must implement this");
    }

    /** How {@link #read} verifies the settings, for the final message. Completes "every member ...". */
    String evidence();

    /** Cluster-wide settings that the database stores itself, such as Patroni's dynamic configuration. */
    interface DatabaseStore {
        String name();

        /** The syntax of the keys and values. */
        Syntax syntax();

        Map<String, String> read(PodExec member);

        /** A command that shows the user the stored settings. By default, it shows the cluster's resource. */
        default String showCommand(PodExec member) {
            HasMetadata resource = member.state().resource();
            return "kubectl get -n " + member.state().namespace() + " "
                    + resource.getKind().toLowerCase(Locale.ROOT) + "."
                    + resource.getApiVersion().replaceFirst("/.*", "") + " "
                    + resource.getMetadata().getName() + " -o yaml";
        }

        /** What the next deploy does to a change made here. Completes "its next deploy ...". */
        default String atNextDeploy() {
            return "will revert this change, or fail on a conflict, if the source sets it in " + name();
        }

        /** Stores the {@code after} of every edit in one write. */
        void write(PodExec member, List<SettingDiff> edits);
    }
}
