package dev.dbops.cluster;

import java.util.Arrays;
import java.util.List;

/** The kinds of hazard. Their codes are stable, as programs read them and give them to --accept. */
public enum HazardCode {
    DATA_LOSS("data-loss", true),
    BLOCKS_WRITES("blocks-writes", true),
    /** A replicated database whose primary is unknown. */
    ROLE_BLIND("role-blind", true),
    /** State that only the primary has. */
    NOT_REPLICATED("not-replicated", false),
    SLOW_PROMOTION("slow-promotion", false),
    /** A member that the database prefers takes the primary back after a switchover. */
    PRIMARY_RETURNS("primary-returns", false),
    OUTAGE("outage", false),
    REVERTED_BY_OWNER("reverted-by-owner", false),
    /** Members are deleted, since a budget that states no limit forbids evicting them. */
    BUDGET_BYPASSED("budget-bypassed", false),
    /** A pooler whose clients cannot be held while the primary is away. */
    CLIENTS_NOT_HELD("clients-not-held", false),
    /** A question that the database would not answer. */
    UNCHECKED("unchecked", false);

    private final String code;
    private final boolean refuses;

    HazardCode(String code, boolean refuses) {
        this.code = code;
        this.refuses = refuses;
    }

    /** The codes that stop an operation unless they are accepted. */
    public static List<String> refusing() {
        return Arrays.stream(values())
                .filter(kind -> kind.refuses)
                .map(HazardCode::code)
                .toList();
    }

    public String code() {
        return code;
    }

    public Hazard of(String message, String remedy) {
        return new Hazard(code, message, remedy, false);
    }
}
