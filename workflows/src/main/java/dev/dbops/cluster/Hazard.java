package dev.dbops.cluster;

import java.util.List;

/**
 * A fact about a cluster that makes a plan harmful.
 *
 * @param code such as data-loss; later releases add more
 * @param message names the member or object
 * @param accepted whether the request or the cluster's annotation accepts it
 * @param blocking whether it stops the operation unless it is accepted; otherwise it only warns
 */
public record Hazard(String code, String message, String remedy, boolean accepted, boolean blocking) {
    public Hazard {
        blocking = blocking || HazardCode.alwaysRefuses(code); // 0.2.0 stored only the code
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

    /** The text of the refusal that it causes. */
    public String explain() {
        return code + ": " + message + "; " + remedy + ", or go ahead with --accept " + code;
    }
}
