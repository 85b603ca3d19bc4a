package dev.dbops.settings;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.platform.Clusters;
import dev.dbops.sealing.CompareSealedWorkflow;
import dev.dbops.sealing.Sealed.SealingKey;
import dev.dbops.sealing.SealingActivities;
import java.util.List;

/** Activities for the encrypted ("sealed") setting values in requests: fetch a namespace's public key, and check whether two ciphertexts hold the same value. */
public record LiveSealingActivities(Clusters clusters) implements SealingActivities {
    @Override
    public SealingKey sealingKey(ClusterRef cluster) {
        clusters.find(cluster);
        return new SealingKeys(clusters.api()).publicKey(cluster.namespace());
    }

    @Override
    public boolean sealedAlike(CompareSealedWorkflow.Texts texts) {
        SealingKeys keys = new SealingKeys(clusters.api());
        List<String> first = texts.first().stream().map(keys::open).toList();
        return first.equals(texts.second().stream().map(keys::open).toList());
    }
}
