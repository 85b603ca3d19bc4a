package dev.dbops.cluster;

import java.util.Arrays;
import java.util.List;

/** The kinds of hazard. Their codes are stable, as programs read them and give them to --accept. */
public enum HazardCode {
    DATA_LOSS("data-loss", Refuses.ALWAYS),
    BLOCKS_WRITES("blocks-writes", Refuses.ALWAYS),
    /** A replicated database whose primary is unknown. */
    ROLE_BLIND("role-blind", Refuses.ALWAYS),
    /** A secret would be written to a ConfigMap. */
    EXPOSES_SECRET("exposes-secret", Refuses.ALWAYS),
    /** A pod would leave a cordoned node, and no other node would take it. */
    UNSCHEDULABLE("unschedulable", Refuses.ALWAYS),
    /** State that only the primary has. Refuses if rows, a logical replication slot or a login would be lost. */
    NOT_REPLICATED("not-replicated", Refuses.SOMETIMES),
    /** A check that could not be run. Refuses if the check was about data or writes. */
    UNCHECKED("unchecked", Refuses.SOMETIMES),
    /** Helm, Argo CD or Flux may undo the change. Refuses if a sync during the operation would restart pods or start a stopped cluster. */
    REVERTED_BY_OWNER("reverted-by-owner", Refuses.SOMETIMES),
    /** PgBouncer cannot be paused while the primary is unavailable. Refuses if the plan promised a pause. */
    CLIENTS_NOT_HELD("clients-not-held", Refuses.SOMETIMES),
    /** A member was killed at the end of its termination grace period, and the next one would be too. */
    UNCLEAN_SHUTDOWN("unclean-shutdown", Refuses.ALWAYS),
    SLOW_PROMOTION("slow-promotion", Refuses.NEVER),
    /** A member that the database prefers takes the primary back after a switchover. */
    PRIMARY_RETURNS("primary-returns", Refuses.NEVER),
    OUTAGE("outage", Refuses.NEVER),
    /** Pods are deleted instead of evicted, because a PodDisruptionBudget that sets no limit forbids every eviction. */
    BUDGET_BYPASSED("budget-bypassed", Refuses.NEVER);

    /** On a cluster: the codes that are accepted for every operation, separated by commas. */
    public static final String ANNOTATION = "dbops.dev/accept";

    private enum Refuses {
        ALWAYS,
        SOMETIMES,
        NEVER
    }

    private final String code;
    private final Refuses refuses;

    HazardCode(String code, Refuses refuses) {
        this.code = code;
        this.refuses = refuses;
    }

    /** The codes that can stop an operation, and so can be accepted. */
    public static List<String> refusing() {
        return Arrays.stream(values())
                .filter(kind -> kind.refuses != Refuses.NEVER)
                .map(HazardCode::code)
                .toList();
    }

    /** Whether a cluster's annotation may accept this code. data-loss must be accepted on each request. */
    public static boolean mayStand(String code) {
        return refusing().contains(code) && !code.equals(DATA_LOSS.code);
    }

    static boolean alwaysRefuses(String code) {
        return Arrays.stream(values()).anyMatch(kind -> kind.refuses == Refuses.ALWAYS && kind.code.equals(code));
    }

    public String code() {
        return code;
    }

    /** A hazard that only warns, unless this code always refuses. */
    public Hazard of(String message, String remedy) {
        return new Hazard(code, message, remedy, false, false);
    }

    /** A hazard that stops the operation unless it is accepted. */
    public Hazard blocking(String message, String remedy) {
        return new Hazard(code, message, remedy, false, true);
    }
}
