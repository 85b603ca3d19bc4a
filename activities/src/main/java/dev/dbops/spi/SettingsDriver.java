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

/** What is known about one program's settings. A new database needs one of these, and nothing else in this package. */
public interface SettingsDriver {
    /** Where a running program says that it got its settings. */
    enum Source {
        THIS_FILE,
        /** Another file, which {@link #reload} brings up to date. */
        KEPT_COPY,
        ANOTHER,
        UNKNOWN
    }

    /** The syntax of this file, if it is the program's own: the one whose settings it can be asked about. */
    Optional<Syntax> recognise(String fileName);

    /** The place where the database keeps settings by itself, if it has one. */
    default Optional<DatabaseStore> databaseStore() {
        return Optional.empty();
    }

    /** Whether the member loaded the file at this path, and not a copy of it. */
    default Source source(PodExec member, String path) {
        return Source.UNKNOWN;
    }

    /** Refuses what the database would not take, and returns the edits with their effects and their true homes. */
    List<SettingDiff> examine(PodExec member, List<SettingDiff> edits);

    /**
     * Has the server's own parser read the drafted files, with all that they include, as its next start would. Refuses a
     * file that it would not start with, and an edit whose value would not be the one that applies. Writes nothing lasting.
     *
     * @param files those of its own that change; {@link PodExec#withDrafts} brings them into the member
     * @param edits as {@link #examine} returned them. A file that was replaced whole may have none.
     */
    default void parse(PodExec member, List<FileDiff> files, List<SettingDiff> edits) {}

    /** The harm that these edits would do, such as blocks-writes. One that refuses does so before anything is written. */
    default List<Hazard> hazards(PodExec member, List<SettingDiff> edits) {
        return List.of();
    }

    /** The words that this setting is known to take. Only those, numbers and booleans are ever shown. */
    default List<String> choices(String key) {
        return List.of();
    }

    /**
     * Logs in afresh, never through a kept session, and makes a write that leaves nothing behind. On a replica it looks
     * for what would refuse writes once that is promoted. Throws only where the member could not be reached at all.
     */
    default Optional<AccessFailure> tryLoginAndWrite(PodExec member) {
        return Optional.empty();
    }

    /**
     * For a rollback on a member that lets nobody in: has it read its restored files again, as by a signal. Safe to repeat.
     *
     * @return false if there is no such way, and the member must be restarted
     */
    default boolean reloadWithoutLogin(PodExec member, List<SettingDiff> edits) {
        return false;
    }

    /** Makes a running member take up the edits, and reads them back. Safe to repeat. */
    List<ReadBack> reload(PodExec member, List<SettingDiff> edits);

    /** One reading for each edit. */
    List<ReadBack> read(PodExec member, List<SettingDiff> edits);

    /** Whether {@link #read} can tell if this edit is in effect. */
    default boolean readsBack(SettingDiff edit) {
        return true;
    }

    /** Restarts the database where it is and in its present role, if it has a change that waits for that. */
    default void restartInPlace(PodExec member) {
        throw new UnsupportedOperationException("only a program that has settings for the primary first is asked");
    }

    /** Completes "every member ...". */
    String evidence();

    /** Settings that a database keeps for the whole cluster by itself, such as Patroni's dynamic configuration. */
    interface DatabaseStore {
        String name();

        /** The syntax whose keys and values it takes. */
        Syntax syntax();

        Map<String, String> read(PodExec member);

        /** The command with which a person sees what it holds. By default it is part of the resource that describes the cluster. */
        default String showCommand(PodExec member) {
            HasMetadata resource = member.state().resource();
            return "kubectl get -n " + member.state().namespace() + " "
                    + resource.getKind().toLowerCase(Locale.ROOT) + "."
                    + resource.getApiVersion().replaceFirst("/.*", "") + " "
                    + resource.getMetadata().getName() + " -o yaml";
        }

        /** What becomes of a change in it. Completes "its next deploy ...". */
        default String atNextDeploy() {
            return "will revert this change, or fail on a conflict, if the source sets it in " + name();
        }

        /** Stores the {@code after} of every edit in one write. */
        void write(PodExec member, List<SettingDiff> edits);
    }
}
