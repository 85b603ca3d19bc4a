package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.util.List;
import java.util.Optional;

/**
 * Which operations the cluster's present state allows.
 *
 * @param state the state in words, such as "stopped"
 * @param passing whether the state is transient, and so worth waiting for
 * @param held whether another tool's operation is running on the cluster
 */
public record Availability(String state, List<Need> allows, boolean passing, boolean held) {
    /** The states from which an operation may begin. The aliases are what 0.1.0 and 0.2.0 stored. */
    public enum Need {
        @JsonAlias({"Switchover", "Restart", "Scale", "Resize", "Upgrade"})
        RUNNING("switchover, restart, scale, resize, upgrade"),
        @JsonAlias({"Reconfigure", "Expand"})
        RUNNING_OR_UPDATING("reconfigure, expand"),
        @JsonAlias("Start")
        STARTABLE("start"),
        @JsonAlias("Stop")
        STOPPABLE("stop");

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
        return of("running", false, List.of(Need.values()));
    }

    public static Availability stopped() {
        return of("stopped", false, List.of(Need.STARTABLE, Need.STOPPABLE));
    }

    /** Why an operation with this need may not run now, if it may not. */
    public Optional<String> obstacleTo(Need need) {
        List<String> allowed =
                allows.stream().distinct().map(each -> each.examples).toList();
        return allows.contains(need)
                ? Optional.empty()
                : Optional.of("the cluster is " + state
                        + (allowed.isEmpty() ? "" : ", which allows only " + Names.list(allowed)));
    }
}
