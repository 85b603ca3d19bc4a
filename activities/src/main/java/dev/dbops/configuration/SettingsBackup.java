package dev.dbops.configuration;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.component.DebugContainer;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A copy of a settings file that a server keeps in its data directory, such as postgresql.auto.conf, made before an operation first
 * changes it. If the new settings keep the server from starting, no SQL can take them back, so a rollback restores this copy.
 */
public record SettingsBackup(String file) {
    private static final String PREFIX = ".dbops-settings-";

    /** Shell code that restores the file $2 from each copy named $1 under the other arguments. An empty copy means that there was no file. */
    private static final String RESTORE = """
            copy=$1 file=$2
            shift 2
            find "$@" -maxdepth 5 -name "$copy" 2>/dev/null | while IFS= read -r found; do
              if [ -s "$found" ]; then cat "$found" >"${found%/*}/$file"; else rm -f "${found%/*}/$file"; fi || exit 1
            done
            """;

    /** Returns shell code that copies the file in the directory $data, once for each workflow run, and deletes earlier runs' copies. */
    public String save() {
        return """
                if [ ! -e "$data/%1$s" ]; then
                  rm -f "$data/%2$s"* || exit
                  if [ -e "$data/%3$s" ]; then cp -p "$data/%3$s" "$data/%2$snew"; else : >"$data/%2$snew"; fi && mv "$data/%2$snew" "$data/%1$s" || exit
                fi
                """.formatted(name(), PREFIX, file);
    }

    /** Restores the file from an ephemeral container, if this run changed it. Returns what is still awaited, or empty when that is done. */
    public Optional<Pending> restore(ComponentState state, Pod pod, String container) {
        DebugContainer debug = new DebugContainer(state, pod, container, name());
        if (debug.started()) {
            return debug.unfinished();
        }
        Stream<String> volumes = Pods.container(pod, container).getVolumeMounts().stream()
                .map(mount -> debug.path(mount.getMountPath()));
        debug.start(RESTORE, Stream.concat(Stream.of(name(), file), volumes).toList());
        return Pending.of(file + " is being restored in " + Pods.name(pod));
    }

    private static String name() {
        return PREFIX + Digests.sha256(Heartbeat.runId().orElseThrow()).substring(0, 12);
    }
}
