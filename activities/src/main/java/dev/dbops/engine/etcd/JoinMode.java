package dev.dbops.engine.etcd;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.TemplateText;
import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import java.util.regex.Pattern;

/** How a new pod would join a running cluster, inferred from its command, its variables and the scripts that it mounts. */
enum JoinMode {
    /** It runs "member add" itself. */
    BY_ITSELF,
    /** It starts with initial-cluster-state=existing, so dbops must run "member add" first. */
    ONCE_ADDED,
    /** Its scripts could add it, but the template was rendered for one member, so it bootstraps a second cluster. */
    NOT_FROM_ONE,
    /** It can only bootstrap a new cluster. */
    NEVER;

    private static final Pattern ADDS = Pattern.compile("member\\s+add");
    private static final Pattern EXISTING = Pattern.compile("(?im)state\\w*[\"']?\\s*[=: ]\\s*[\"']?existing\\b");
    private static final Pattern BITNAMI = Pattern.compile("(?im)bitnami\\w*/etcd|^ETCD_ON_K8S=(yes|true|1)$");
    private static final Pattern SEVERAL_MEMBERS = Pattern.compile("(?m)^ETCD_INITIAL_CLUSTER=.*[,;]");

    static JoinMode of(ComponentState state, Container container) {
        return of(TemplateText.of(state, List.of(container), volume -> true));
    }

    static JoinMode of(String text) {
        String code = TemplateText.withoutComments(text);
        if (ADDS.matcher(code).find()) {
            return BY_ITSELF;
        } else if (BITNAMI.matcher(code).find()) {
            return SEVERAL_MEMBERS.matcher(code).find() ? BY_ITSELF : NOT_FROM_ONE;
        }
        return EXISTING.matcher(code).find() ? ONCE_ADDED : NEVER;
    }
}
