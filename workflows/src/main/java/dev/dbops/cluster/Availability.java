package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/**
 * Describes which operations the cluster's current state allows.
 *
 * @param state the state in words, such as "stopped"
 * @param passing whether the state is transient, and so worth waiting for
 * @param held whether another tool is running its own operation on the cluster, so that dbops must wait
 */
public record Availability(String state, List<Need> allows, boolean passing, boolean held) {
    /** The cluster states in which an operation may start. The JSON aliases are the names that dbops 0.1.0 and 0.2.0 stored. */
    public enum Need {
        @JsonAlias({"Switchover", "Restart", "Scale", "Resize", "Upgrade"})
        RUNNING("switchover, restart, scale, resize, upgrade"),
        @JsonAlias({"Reconfigure", "Expand"})
        RUNNING_OR_UPDATING("reconfigure, expand"),
        @JsonAlias("Start")
        STARTABLE("start"),
        @JsonAlias("Stop")
        STOPPABLE("stop"),
        /** Met in every state. The planner itself refuses what it must, without waiting. */
        ANY("failover");

        private final String examples;

        Need(String examples) {
            this.examples = examples;
        }
    }

    public static Availability of(String state, boolean passing, List<Need> met) {
        return new Availability(state, met, passing, false);
    }

    public static Availability heldBy(String holder) {
        return new Availability("held by " + holder, List.of(), true, true);
    }

    public static Availability running() {
        return of("running", false, List.copyOf(EnumSet.complementOf(EnumSet.of(Need.ANY))));
    }

    public static Availability stopped() {
        return of("stopped", false, List.of(Need.STARTABLE, Need.STOPPABLE));
    }

    /** Returns the reason that the cluster's state forbids the operation, or empty if it is allowed. */
    public Optional<String> obstacleTo(Need need) {
        List<String> allowed =
                allows.stream().distinct().map(each -> each.examples).toList();
        return need == Need.ANY || allows.contains(need)
                ? Optional.empty()
                : Optional.of("the cluster is " + state
                        + (allowed.isEmpty() ? "" : ", which allows only " + Names.list(allowed)));
    }
}
