package dev.dbops.settings;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Workload;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.SettingsActivities;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the user must know of a drafted change: its hazards, and how to see the values that the plan hides. */
record Consequences(ComponentConfig config, Optional<PodExec> witness, SettingsChange settings) {
    List<Hazard> hazards(SettingsActivities.Requested wanted) {
        List<Hazard> hazards = new ArrayList<>();
        witness.ifPresent(member -> hazards.addAll(config.driver().hazards(member, settings.edits())));
        wanted.files().forEach(change -> exposure(change).forEach(hazards::add));
        nextDeploy().ifPresent(hazards::add);
        return hazards.stream().distinct().toList();
    }

    List<String> showCommands() {
        return settings.edits().stream()
                .filter(edit -> edit.hiddenValues().findAny().isPresent())
                .flatMap(edit -> showCommand(edit).stream())
                .distinct()
                .map(command -> SettingDiff.HIDDEN
                        + " stands for text that may hold a secret; to see what is stored, run: " + command)
                .toList();
    }

    private Optional<String> showCommand(SettingDiff edit) {
        FileRef file = edit.file();
        if (file == null) {
            return witness.flatMap(member -> config.driver().databaseStore().map(store -> store.showCommand(member)));
        }
        return Optional.of("kubectl get -n " + config.state().namespace() + (file.secret() ? " secret " : " configmap ")
                + file.configMap() + " -o jsonpath='{.data." + file.name().replace(".", "\\.") + "}'"
                + (file.secret() ? " | base64 -d" : ""));
    }

    private Stream<Hazard> exposure(FileChange change) {
        Optional<FileRef> file = change.setFromSecret().isEmpty() ? Optional.empty() : Drafter.fileOf(config, change);
        return file
                .filter(ref -> !ref.secret()
                        && settings.files().stream()
                                .filter(FileDiff::changes)
                                .anyMatch(version -> version.ref().equals(ref)))
                .map(ref -> HazardCode.EXPOSES_SECRET.of(
                        Names.list(change.setFromSecret().keySet()) + " would be copied from a Secret into "
                                + ref.holder() + ", where whoever may read ConfigMaps can see it",
                        "mount " + ref.name() + " from a Secret instead"))
                .stream();
    }

    private Optional<Hazard> nextDeploy() {
        Workload workload = config.state().workload();
        List<String> values = settings.editsInDatabaseStore().stream()
                .filter(SettingDiff::changes)
                .map(edit -> edit.key() + ": " + (edit.after() == null ? "(not set)" : edit.show(edit.after())))
                .toList();
        return config.driver()
                .databaseStore()
                .filter(store -> workload.managedBy() != null && !values.isEmpty())
                .map(store -> HazardCode.REVERTED_BY_OWNER.of(
                        workload.managedBy() + " manages " + workload.title() + ", and its next deploy "
                                + store.atNextDeploy() + "; carry into the source: " + Names.list(values),
                        "make the same change in its source"));
    }
}
