package dev.dbops.spi;

import dev.dbops.cluster.Hazard;
import dev.dbops.format.Syntax;
import java.util.List;
import java.util.Optional;

/** What is known about one program's settings. A new database needs one of these, and nothing else in this package. */
public interface Program {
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
    default Optional<OwnStore> ownStore() {
        return Optional.empty();
    }

    /** Whether the member loaded the file at this path, and not a copy of it. */
    default Source source(Console member, String path) {
        return Source.UNKNOWN;
    }

    /** Refuses what the database would not take, and returns the edits with their effects and their true homes. */
    List<Edit> examine(Console member, List<Edit> edits);

    /**
     * Has the server's own parser read the drafted files, with all that they include, as its next start would. Refuses a
     * file that it would not start with, and an edit whose value would not be the one that applies. Writes nothing lasting.
     *
     * @param files those of its own that change; {@link Console#withDrafts} brings them into the member
     * @param edits as {@link #examine} returned them. A file that was replaced whole may have none.
     */
    default void parse(Console member, List<FileVersion> files, List<Edit> edits) {}

    /** The harm that these edits would do, such as blocks-writes. One that refuses does so before anything is written. */
    default List<Hazard> hazards(Console member, List<Edit> edits) {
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
    default Optional<Lockout> tryLoginAndWrite(Console member) {
        return Optional.empty();
    }

    /**
     * For a rollback on a member that lets nobody in: has it read its restored files again, as by a signal. Safe to repeat.
     *
     * @return false if there is no such way, and the member must be restarted
     */
    default boolean reloadWithoutLogin(Console member, List<Edit> edits) {
        return false;
    }

    /** Makes a running member take up the edits, and reads them back. Safe to repeat. */
    List<ReadBack> reload(Console member, List<Edit> edits);

    /** One reading for each edit. */
    List<ReadBack> read(Console member, List<Edit> edits);

    /** Whether {@link #read} can tell if this edit is in effect. */
    default boolean readsBack(Edit edit) {
        return true;
    }

    /** Restarts the database where it is and in its present role, if it has a change that waits for that. */
    default void restartInPlace(Console member) {
        throw new UnsupportedOperationException("only a program that has settings for the primary first is asked");
    }

    /** Completes "every member ...". */
    String evidence();
}
