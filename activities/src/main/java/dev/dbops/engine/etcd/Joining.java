package dev.dbops.engine.etcd;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.TemplateText;
import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import java.util.regex.Pattern;

/** How a new pod would come into a running cluster, going by its command, its variables and the scripts that it mounts. */
enum Joining {
    /** It runs "member add" itself. */
    BY_ITSELF,
    /** It starts as part of an existing cluster, which must have been told to expect it. */
    ONCE_ADDED,
    /** Its scripts would add it, were the template not written for a lone member. It founds a second cluster instead. */
    NOT_FROM_ONE,
    /** It knows only how to found a cluster. */
    NEVER;

    private static final Pattern ADDS = Pattern.compile("member\\s+add");
    private static final Pattern EXISTING = Pattern.compile("(?im)state\\w*[\"']?\\s*[=: ]\\s*[\"']?existing\\b");
    private static final Pattern BITNAMI = Pattern.compile("(?im)bitnami\\w*/etcd|^ETCD_ON_K8S=(yes|true|1)$");
    private static final Pattern FOUNDERS = Pattern.compile("(?m)^ETCD_INITIAL_CLUSTER=(.*)$");

    static Joining of(ComponentState state, Container container) {
        return of(TemplateText.of(state, List.of(container), volume -> true));
    }

    static Joining of(String text) {
        String code = TemplateText.withoutComments(text);
        if (ADDS.matcher(code).find()) {
            return BY_ITSELF;
        } else if (BITNAMI.matcher(code).find()) {
            return FOUNDERS.matcher(code)
                            .results()
                            .anyMatch(list -> list.group(1).matches(".*[,;].*"))
                    ? BY_ITSELF
                    : NOT_FROM_ONE;
        }
        return EXISTING.matcher(code).find() ? ONCE_ADDED : NEVER;
    }
}
