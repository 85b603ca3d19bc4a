package dev.dbops.operation;

import io.temporal.common.SearchAttributeKey;
import java.util.List;

/** The Temporal search attributes that let users filter operations by namespace, cluster and phase in the web UI. */
public final class SearchAttributes {
    public static final SearchAttributeKey<String> NAMESPACE = SearchAttributeKey.forKeyword("DbopsNamespace");
    public static final SearchAttributeKey<String> CLUSTER = SearchAttributeKey.forKeyword("DbopsCluster");
    public static final SearchAttributeKey<String> PHASE = SearchAttributeKey.forKeyword("DbopsPhase");
    public static final List<SearchAttributeKey<String>> ALL = List.of(NAMESPACE, CLUSTER, PHASE);

    private SearchAttributes() {}
}
