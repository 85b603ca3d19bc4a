package dev.dbops.managementcenter.desired;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.hash.Hashing;

/** A short digest of values as JSON, the same on every worker whatever the order of their keys. */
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
