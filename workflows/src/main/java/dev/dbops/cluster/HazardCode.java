package dev.dbops.cluster;

import java.util.Arrays;
import java.util.List;

/** The kinds of hazard. The codes must not change, because users' scripts parse them and pass them to --accept. */
public enum HazardCode {
    DATA_LOSS("data-loss", Refuses.ALWAYS),
    BLOCKS_WRITES("blocks-writes", Refuses.ALWAYS),
    /** The database is replicated, but dbops cannot tell which member is the primary. */
    ROLE_BLIND("role-blind", Refuses.ALWAYS),
    /** A secret would be written to a ConfigMap. */
    EXPOSES_SECRET("exposes-secret", Refuses.ALWAYS),
    /** A pod would be evicted from a cordoned node, and could not be scheduled on any other node. */
    UNSCHEDULABLE("unschedulable", Refuses.ALWAYS),
    /** Some state exists only on the primary. This blocks the operation if rows, a logical replication slot or a login would be lost. */
    NOT_REPLICATED("not-replicated", Refuses.SOMETIMES),
    /** A safety check could not be run. This blocks the operation if the check concerns data or writes. */
    UNCHECKED("unchecked", Refuses.SOMETIMES),
    /** Helm, Argo CD or Flux may revert the change. Blocks the operation if a sync at the wrong time would restart pods or start a stopped cluster. */
    REVERTED_BY_OWNER("reverted-by-owner", Refuses.SOMETIMES),
    /** dbops cannot pause PgBouncer, so clients would see errors while the primary is down. Blocks the operation if its plan promised a pause. */
    CLIENTS_NOT_HELD("clients-not-held", Refuses.SOMETIMES),
    /** A member was killed at the end of its termination grace period, and the next member to restart would be killed too. */
    UNCLEAN_SHUTDOWN("unclean-shutdown", Refuses.ALWAYS),
    /** The operation cannot work until this is mended, so the hazard cannot be accepted. */
    NOT_READY("not-ready", Refuses.UNTIL_MENDED),

    SLOW_PROMOTION("slow-promotion", Refuses.NEVER),
    /** The database prefers a certain member, and will make it primary again after a switchover. */
    PRIMARY_RETURNS("primary-returns", Refuses.NEVER),
    OUTAGE("outage", Refuses.NEVER),
    /** dbops deletes pods instead of evicting them, because KubeBlocks created a PodDisruptionBudget that forbids every eviction. */
    BUDGET_BYPASSED("budget-bypassed", Refuses.NEVER);

    /** The cluster annotation that lists, separated by commas, the hazard codes to accept for every operation. */
    public static final String ANNOTATION = "dbops.dev/accept";

    private enum Refuses {
        ALWAYS,
        SOMETIMES,
        UNTIL_MENDED,
        NEVER
    }

    private final String code;
    private final Refuses refuses;

    HazardCode(String code, Refuses refuses) {
        this.code = code;
        this.refuses = refuses;
    }

    /** Returns the hazard codes that can block an operation, which are the valid values of --accept. */
    public static List<String> refusing() {
        return Arrays.stream(values())
                .filter(kind -> kind.refuses == Refuses.ALWAYS || kind.refuses == Refuses.SOMETIMES)
                .map(HazardCode::code)
                .toList();
    }

    /** Returns whether the code may be listed in the dbops.dev/accept annotation. The code data-loss may not: each request must accept it. */
    public static boolean mayStand(String code) {
        return refusing().contains(code) && !code.equals(DATA_LOSS.code);
    }

    static boolean alwaysRefuses(String code) {
        return Arrays.stream(values()).anyMatch(kind -> kind.refuses == Refuses.ALWAYS && kind.code.equals(code));
    }

    public String code() {
        return code;
    }

    /** Creates a hazard that is only a warning, unless hazards with this code always block the operation. */
    public Hazard of(String message, String remedy) {
        return new Hazard(code, message, remedy, false, false);
    }

    /** Creates a hazard that blocks the operation unless the user accepts it. */
    public Hazard blocking(String message, String remedy) {
        return new Hazard(code, message, remedy, false, true);
    }
}
