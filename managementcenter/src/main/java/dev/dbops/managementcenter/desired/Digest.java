package dev.dbops.managementcenter.desired;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.hash.Hashing;

/** Computes a short hash of values serialised as JSON. Map keys are sorted, so that every worker gets the same hash. */
public final class Digest {
    private static final ObjectMapper JSON = new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

    private Digest() {}

    public static String of(Object... values) {
        try {
            byte[] canonical = JSON.writeValueAsBytes(JSON.convertValue(values, Object.class));
            return Hashing.sha256().hashBytes(canonical).toString().substring(0, 24);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }
}
