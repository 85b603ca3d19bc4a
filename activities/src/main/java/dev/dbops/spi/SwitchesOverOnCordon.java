package dev.dbops.spi;

/** A component whose operator moves the primary by itself when its node is cordoned, with no approval and no hold on clients. */
public interface SwitchesOverOnCordon {
    /** The pod that the operator takes for the primary. */
    String primaryPod();
}
