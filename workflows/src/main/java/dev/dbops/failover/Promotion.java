package dev.dbops.failover;

import dev.dbops.cluster.PodId;
import java.util.List;

/**
 * What a failover has decided. Every member is the candidate, a follower or fenced.
 *
 * @param followers the survivors that have nothing which the candidate lacks
 * @param diverged the fenced members that may have writes which the candidate lacks
 * @param alternatives the followers that would do as well, in case the database promotes one by itself once the old primary has stopped
 */
public record Promotion(
        PodId candidate,
        List<String> followers,
        List<String> fenced,
        List<String> diverged,
        List<String> alternatives) {}
