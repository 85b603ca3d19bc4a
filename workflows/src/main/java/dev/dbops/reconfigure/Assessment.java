package dev.dbops.reconfigure;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Workload.Deployer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a change of settings amounts to on one component. It holds no file and no secret.
 *
 * @param stored whether the files and stores hold the change already
 * @param pending members on which some of it is not in effect, or is not known to be
 * @param needRestart those of them that are known to lack a setting that only a restart brings
 * @param readsBack whether the database can be asked for every one of these settings
 * @param canReload whether there is a way to tell the program to read its settings again
 * @param operated whether an operator, and not dbops, reloads or restarts the members
 * @param evidence what a success rests on; completes "every member ..."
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
    public Assessment with(List<Hazard> met) {
        return new Assessment(
                changes,
                stored,
                pending,
                needRestart,
                readsBack,
                canReload,
                operated,
                evidence,
                warnings,
                deployed,
                met);
    }

    /** A file that is to change, and that a tool deploys from a source. */
    public record DeployedFile(String place, String path, Deployer deployer) {}

    /**
     * One setting, or one whole file.
     *
     * @param place the file or store that it is written to
     * @param diff such as "work_mem: 4MB -> 16MB", with secrets masked
     */
    public record Change(String place, String key, String diff, Effect effect, boolean inEffect) {}

    /** The same, where these members need a restart too. */
    public Assessment restarting(List<String> members) {
        List<String> all =
                Stream.concat(needRestart.stream(), members.stream()).distinct().toList();
        return new Assessment(
                changes, stored, pending, all, readsBack, canReload, operated, evidence, warnings, deployed, hazards);
    }

    List<Change> outstanding() {
        return changes.stream().filter(change -> !change.inEffect()).toList();
    }

    Optional<Change> outstanding(Effect effect) {
        return outstanding().stream()
                .filter(change -> change.effect() == effect)
                .findFirst();
    }
}
