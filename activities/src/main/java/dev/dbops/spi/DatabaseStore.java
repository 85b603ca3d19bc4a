package dev.dbops.spi;

import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.format.Syntax;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Settings that a database keeps for the whole cluster by itself, such as Patroni's dynamic configuration. */
public interface DatabaseStore {
    String name();

    /** The syntax whose keys and values it takes. */
    Syntax syntax();

    Map<String, String> read(PodExec member);

    /** The command with which a person sees what it holds. By default it is part of the resource that describes the cluster. */
    default String showCommand(PodExec member) {
        HasMetadata resource = member.state().resource();
        return "kubectl get -n " + member.state().namespace() + " "
                + resource.getKind().toLowerCase(Locale.ROOT) + "."
                + resource.getApiVersion().replaceFirst("/.*", "") + " "
                + resource.getMetadata().getName() + " -o yaml";
    }

    /** What becomes of a change in it. Completes "its next deploy ...". */
    default String atNextDeploy() {
        return "will revert this change, or fail on a conflict, if the source sets it in " + name();
    }

    /** Stores the {@code after} of every edit in one write. */
    void write(PodExec member, List<SettingDiff> edits);
}
