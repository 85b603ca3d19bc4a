package dev.dbops.sandbox.api;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

public final class Json {
    private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

    private Json() {}

    public static ObjectNode tree(Object object) {
        return SERIALIZATION.convertValue(object, ObjectNode.class);
    }

    public static <T> T convert(Object object, Class<T> type) {
        return SERIALIZATION.convertValue(object, type);
    }

    /** Reads JSON or YAML. */
    public static <T> T parse(String text, Class<T> type) {
        return SERIALIZATION.unmarshal(text, type);
    }

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
