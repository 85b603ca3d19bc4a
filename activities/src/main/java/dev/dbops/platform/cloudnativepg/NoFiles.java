package dev.dbops.platform.cloudnativepg;

import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.failure.Refusal;
import dev.dbops.spi.SettingsStore;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The operator writes PostgreSQL's files from the Cluster's {@link Parameters}, and mounts none that could be edited. */
record NoFiles(ComponentState state) implements SettingsStore {
    @Override
    public List<MountedFile> files() {
        return List.of();
    }

    @Override
    public String read(FileRef file) {
        throw new Refusal(state.workload().title() + " has no file " + file);
    }

    @Override
    public List<String> requireWritable(Collection<FileRef> files) {
        return List.of();
    }

    @Override
    public void write(List<FileDiff> versions) {
        throw new Refusal(state.workload().title() + " has no files");
    }

    @Override
    public boolean operated() {
        return ClusterObject.of(state.resource()).lone();
    }

    @Override
    public Optional<Pending> unfinished(Collection<FileRef> files) {
        return state.pods().stream()
                .map(pod -> Instance.ask(state, pod))
                .filter(instance -> instance.state() == null || instance.state().pendingRestart())
                .map(instance -> instance.name() + " has not yet restarted with them")
                .findFirst()
                .map(Pending::new);
    }
}
