package dev.dbops.temporal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.google.protobuf.ByteString;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.failure.v1.Failure;
import io.temporal.common.converter.ByteArrayPayloadConverter;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.common.converter.JacksonJsonPayloadConverter;
import io.temporal.common.converter.NullPayloadConverter;
import io.temporal.common.converter.ProtobufJsonPayloadConverter;
import io.temporal.failure.ApplicationFailure;
import io.temporal.payload.context.SerializationContext;
import io.temporal.workflow.unsafe.WorkflowUnsafe;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * JSON in Temporal. A {@link Request} is read strictly, since a misspelt field must not be ignored. All else is read
 * leniently, since the histories of earlier releases have fields that are gone, and lack newer ones.
 */
public final class Payloads extends DefaultDataConverter {
    private static final ObjectMapper JSON = mapper();
    private static final ObjectMapper REQUESTS = requests();
    private static final DataConverter CONVERTER = new Payloads();

    private Payloads() {
        super(
                new NullPayloadConverter(),
                new ByteArrayPayloadConverter(),
                new ProtobufJsonPayloadConverter(),
                new JacksonJsonPayloadConverter(JSON));
    }

    public static DataConverter converter() {
        return CONVERTER;
    }

    /** The shared mapper. Do not reconfigure it. */
    public static ObjectMapper json() {
        return JSON;
    }

    /** Reads one entry of a memo. An entry that a workflow has removed is empty. */
    public static <T> Optional<T> fromMemo(Map<String, Payload> memo, String key, Class<T> type) {
        Payload payload = memo.getOrDefault(key, Payload.getDefaultInstance());
        return Optional.ofNullable(payload.getData().isEmpty() ? null : CONVERTER.fromPayload(payload, type, type));
    }

    /** Workflows read their input through this. The inherited one is a plain copy, which would be lenient. */
    @Override
    public DataConverter withContext(SerializationContext context) {
        return this;
    }

    @Override
    public <T> @Nullable T fromPayload(Payload payload, Class<T> valueClass, Type valueType) {
        if (!Request.class.isAssignableFrom(valueClass)) {
            return super.fromPayload(migrated(payload), valueClass, valueType);
        }
        try {
            return REQUESTS.readerFor(valueClass)
                    .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .with(DeserializationFeature.FAIL_ON_INVALID_SUBTYPE)
                    .withoutFeatures(
                            DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                            DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE,
                            DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
                    .readValue(payload.getData().toByteArray());
        } catch (IOException unreadable) {
            if (WorkflowUnsafe.isWorkflowThread()
                    && UnreadableRequest.ReportedByWorkflow.class.isAssignableFrom(valueClass)) {
                UnreadableRequest.CURRENT.set(new UnreadableRequest(explain(unreadable), tree(payload)));
                return null;
            }
            // Any other exception would have Temporal retry the workflow task for ever.
            throw ApplicationFailure.newNonRetryableFailure(explain(unreadable), Refusal.TYPE);
        }
    }

    private static Payload migrated(Payload payload) {
        JsonNode old = OldSnapshots.mayBeIn(payload.getData().toStringUtf8()) ? tree(payload) : JSON.missingNode();
        if (old.isMissingNode()) {
            return payload;
        }
        String json = OldSnapshots.migrate(old).toString();
        return payload.toBuilder().setData(ByteString.copyFromUtf8(json)).build();
    }

    private static JsonNode tree(Payload payload) {
        try {
            return JSON.readTree(payload.getData().toStringUtf8());
        } catch (IOException notJson) {
            return JSON.missingNode();
        }
    }

    /** The web UI shows a failure's stack trace, which is of use only for a bug. */
    @Override
    public Failure exceptionToFailure(Throwable exception) {
        return withoutNeedlessTraces(super.exceptionToFailure(exception));
    }

    /** An unexpected exception has its class name as its type. All others lose their stack trace. */
    private static Failure withoutNeedlessTraces(Failure failure) {
        Failure.Builder tidy = failure.toBuilder();
        if (!failure.getApplicationFailureInfo().getType().contains(".")) {
            tidy.clearStackTrace();
        }
        return (failure.hasCause() ? tidy.setCause(withoutNeedlessTraces(failure.getCause())) : tidy).build();
    }

    private static String explain(IOException unreadable) {
        if (Failures.isRefusal(unreadable)) {
            return Failures.message(unreadable);
        }
        if (String.valueOf(unreadable.getMessage()).startsWith("Duplicate field")) {
            return "the request gives a field twice";
        }
        if (!(unreadable instanceof JsonMappingException mapping)
                || mapping.getPath().isEmpty()) {
            return "the request is not a JSON object of the expected shape";
        }
        String path = mapping.getPath().stream()
                .map(part -> requireNonNullElse(part.getFieldName(), String.valueOf(part.getIndex())))
                .collect(joining("."));
        if (mapping instanceof MismatchedInputException wrong && wrong.getTargetType() == Duration.class) {
            return "the request's field " + path + " must be an ISO 8601 duration, such as PT30M for 30 minutes";
        }
        return mapping instanceof UnrecognizedPropertyException unknown
                ? "the request has no field " + path + "; the fields there are " + unknown.getKnownPropertyIds()
                : "the request's field " + path + " is missing or has the wrong type";
    }

    /** A null in a request's list reaches the constructor, which refuses it: dropped, it could widen the request. */
    private static ObjectMapper requests() {
        ObjectMapper mapper = mapper();
        mapper.configOverride(List.class).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
        return mapper;
    }

    private static ObjectMapper mapper() {
        ObjectMapper mapper = JacksonJsonPayloadConverter.newDefaultObjectMapper()
                .disable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_INVALID_SUBTYPE)
                .enable(
                        DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE,
                        DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
                .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .setDefaultPropertyInclusion(
                        JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS));
        // A missing collection reads as empty, and an unknown value is left out of its list.
        mapper.configOverride(List.class).setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP));
        mapper.configOverride(Set.class).setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP));
        mapper.configOverride(Map.class).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
        return mapper;
    }
}
