package dev.dbops.reconfigure;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Workload.Deployer;
import java.util.List;
import java.util.Optional;

/**
 * The analysis of a settings change for one component. Temporal stores it in the workflow history, so it contains no file
 * contents or secrets.
 *
 * @param stored whether the change is already stored
 * @param pending the members on which part of the change is not yet known to be in effect
 * @param needRestart the pending members that are known to need a restart
 * @param readsBack whether the database can report the current value of every changed setting
 * @param canReload whether the program can be told to reload its settings
 * @param operated whether an operator, not dbops, reloads or restarts the members
 * @param evidence how each member is verified, such as "reads the new values back from PostgreSQL"
 * @param hazards the harm that the new values themselves would do
 */
public record Assessment(
        List<Change> changes,
        boolean stored,
        List<String> pending,
        List<String> needRestart,
        boolean readsBack,
        boolean canReload,
        boolean operated,
        String evidence,
        List<String> warnings,
        List<DeployedFile> deployed,
        List<Hazard> hazards) {

    /** A configuration file that the operation will change, and that a tool such as Helm or Argo CD deploys. */
    public record DeployedFile(String place, String path, Deployer deployer) {}

    /**
     * The change of one setting, or of one whole file, in a form that is safe to show.
     *
     * @param place the file or other store that the setting is written to
     * @param diff such as "work_mem: 4MB -> 16MB", with secrets masked
     */
    public record Change(String place, String key, String diff, Effect effect, boolean inEffect) {}

    List<Change> outstanding() {
        return changes.stream().filter(change -> !change.inEffect()).toList();
    }

    /** Returns a pending setting change that requires the primary to restart before the replicas, or empty if none. */
    Optional<Change> primaryFirst() {
        return outstanding().stream()
                .filter(change -> change.effect() == Effect.RESTART_PRIMARY_FIRST)
                .findFirst();
    }
}
