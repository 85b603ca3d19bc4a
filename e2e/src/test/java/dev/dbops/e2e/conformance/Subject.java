package dev.dbops.e2e.conformance;

import dev.dbops.e2e.Lab;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One way of running a database, for {@link Conformance} to judge.
 *
 * @param refusals what dbops must refuse here, each with words that its refusal must have
 */
public record Subject(
        Deployer deployer,
        Names names,
        Client client,
        Witness witness,
        Settings settings,
        String secondImage,
        Map<Operation, String> refusals) {

    /** Whether the primary stays the primary, through its own restart too. */
    boolean hasFixedRoles() {
        return refusals.containsKey(Operation.SWITCHOVER);
    }

    /** Installs the database in the lab's namespace. It need not wait for it. */
    public interface Deployer {
        /** The data's volume claims get the storage class. Without one, the data is on no persistent volume. */
        void deploy(Lab lab, Optional<String> storageClass);

        /** Empty for a StatefulSet. */
        default Optional<DesiredState> desiredState(Lab lab) {
            return Optional.empty();
        }

        /** Such as --component, where the verb needs it. */
        default List<String> flagsFor(String verb) {
            return List.of();
        }
    }

    /** The cluster as dbops is given it, the members' StatefulSet (or the stem of their names), and the database's own container. */
    public record Names(String cluster, String statefulSet, String container) {}

    /** Which of e2e/ledger's clients writes (pg, cache, kv, mongo or mysql), and the flags by which it reaches the members. */
    public record Client(String kind, List<String> flags) {
        public static Client of(String kind, String... flags) {
            return new Client(kind, List.of(flags));
        }
    }

    /**
     * A database with no dynamic setting names its static one twice, and refuses {@link Operation#RECONFIGURE_LIVE}.
     *
     * @param flags for reconfigure, such as --file
     */
    public record Settings(Setting dynamic, Setting needingRestart, List<String> flags) {
        public Settings(Setting dynamic, Setting needingRestart) {
            this(dynamic, needingRestart, List.of());
        }
    }

    /** A value that differs from the deployed one, spelt as the {@link Witness} reads it back. */
    public record Setting(String name, String value) {
        String assignment() {
            return name + "=" + value;
        }
    }

    /** What a subject may have to refuse. */
    public enum Operation {
        SWITCHOVER,
        RESTART,
        RECONFIGURE_LIVE,
        RECONFIGURE_BY_RESTART,
        SCALE_OUT,
        SCALE_IN,
        RESIZE,
        UPGRADE,
        ROLLOUT,
        EXPAND,
        STOP
    }
}
