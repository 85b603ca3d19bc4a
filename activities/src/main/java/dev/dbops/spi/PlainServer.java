package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Survey;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one database contributes to operating its standalone servers, and its replication that nothing manages. */
public interface PlainServer {
    /**
     * How to recognise, in a pod's startup scripts and variables, that it becomes a replica.
     *
     * @param follows matches the commands that make a server follow another
     * @param copies matches the commands that first copy the other server's data, or null if a replica does that by itself at every start
     */
    record StartupSigns(Pattern follows, @Nullable Pattern copies) {}

    /** Asks the server in this pod, which may belong to another workload of the cluster. May throw if the pod cannot be reached. */
    ServerStatus status(ComponentState state, Pod pod, String container);

    /** As {@link Engine#survey}, without what concerns a promotion. */
    Survey survey(ComponentState state, Component seen);

    StartupSigns startupSigns();

    /** Whether an empty replica gets all the data by replaying this primary's log from its beginning. */
    default boolean keepsWholeLog(ComponentState state, Pod primary, String container) {
        return false;
    }

    /** As {@link RestartHooks#beforeReplacing}, for one pod. */
    default void prepareShutdown(ComponentState state, Pod pod) {}

    /** Returns the way to discard a replica's data. The caller has checked that its pod then copies the data by itself. */
    Rebuilder rebuilder();

    /** As {@link Engine#settingsDriver}. */
    Optional<SettingsDriver> settingsDriver(List<PodExec> running);

    /** As {@link Engine#copyable}. */
    default Optional<Copyable> copyable() {
        return Optional.empty();
    }

    default Optional<Poolable> poolable() {
        return Optional.empty();
    }
}
