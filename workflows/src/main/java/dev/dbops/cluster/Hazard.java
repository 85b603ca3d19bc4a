package dev.dbops.cluster;

import java.util.List;

/**
 * A risk that an operation poses to a cluster, such as data loss or an outage.
 *
 * @param code the kind of hazard, such as data-loss; later releases may add codes
 * @param message describes the risk, and names the affected member or object
 * @param accepted whether --accept or the cluster's dbops.dev/accept annotation lists the code
 * @param blocking true if the hazard stops the operation unless accepted; false if it is only a warning
 */
public record Hazard(String code, String message, String remedy, boolean accepted, boolean blocking) {
    public Hazard {
        blocking = blocking || HazardCode.alwaysRefuses(code); // absent from hazards stored by dbops 0.2.0
    }

    public boolean is(HazardCode kind) {
        return code.equals(kind.code());
    }

    public boolean refuses() {
        return blocking && !accepted;
    }

    public Hazard acceptedIfIn(List<String> codes) {
        return new Hazard(code, message, remedy, codes.contains(code), blocking);
    }

    /** Returns the message that the user sees when this hazard causes an operation to be refused. */
    public String explain() {
        return code + ": " + message + "; " + remedy
                + (is(HazardCode.NOT_READY) ? "" : ", or go ahead with --accept " + code);
    }
}
