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
 * Converts Temporal payloads to and from JSON. A {@link Request} is parsed strictly, so that a misspelt field is not ignored. Everything else
 * is parsed leniently, because histories from earlier dbops releases have different fields.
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

    /** Returns the ObjectMapper that all of dbops shares. Do not reconfigure it. */
    public static ObjectMapper json() {
        return JSON;
    }

    /** Returns one entry of a Temporal workflow's memo, or empty if the entry is absent or was removed. */
    public static <T> Optional<T> fromMemo(Map<String, Payload> memo, String key, Class<T> type) {
        Payload payload = memo.getOrDefault(key, Payload.getDefaultInstance());
        return Optional.ofNullable(payload.getData().isEmpty() ? null : CONVERTER.fromPayload(payload, type, type));
    }

    /** Returns this converter itself. The inherited method returns a plain DefaultDataConverter, which would not parse requests strictly. */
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
            // Any other type of exception would make Temporal retry the workflow task for ever.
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

    /** Drops the stack traces of expected failures, because Temporal's web UI would show them and they only help with bugs in dbops. */
    @Override
    public Failure exceptionToFailure(Throwable exception) {
        return withoutNeedlessTraces(super.exceptionToFailure(exception));
    }

    /** Clears each stack trace unless the failure's type is a Java class name, which means that the exception was unexpected. */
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
            return "the request gives a field twice; remove the duplicate key from its JSON";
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
                ? "the request has no field " + path + "; the valid fields are " + unknown.getKnownPropertyIds()
                : "the request's field " + path + " is missing or has the wrong type";
    }

    /** Returns a mapper that keeps nulls in lists, so that validation rejects them. Otherwise [null] would become [], which means all components. */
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
        // Read a missing collection as empty, and drop list items of a type or enum value unknown to this release.
        mapper.configOverride(List.class).setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP));
        mapper.configOverride(Set.class).setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP));
        mapper.configOverride(Map.class).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
        return mapper;
    }
}
