package dev.dbops.component;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The annotation dbops.dev/profile: how to read roles, switch over and reload a database that has no engine. */
public record Profile(
        @Nullable String roleLabel,
        @Nullable String primaryRole,
        @Nullable Switchover switchover,
        @Nullable Parameters parameters,
        @Nullable Reload reload) {

    private static final String ANNOTATION = "dbops.dev/profile";
    private static final ObjectMapper YAML = YAMLMapper.builder()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .withConfigOverride(
                    List.class, lists -> lists.setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL)))
            .build();

    /** The image and command of the user's Job that performs a switchover. */
    public record Switchover(String image, List<String> command) {
        public Switchover {
            if (requireNonNullElse(image, "").isBlank() || command.isEmpty()) {
                throw new Refusal("the field 'switchover' must specify both an image and a command");
            }
        }
    }

    /** Lists the settings that take effect on a reload, those that need a restart, and those that must not be changed. */
    public record Parameters(
            List<String> dynamic, @JsonProperty("static") List<String> needRestart, List<String> immutable) {}

    /** The command that makes a member reload its configuration file. */
    public record Reload(List<String> command) {
        public Reload {
            if (command.isEmpty()) {
                throw new Refusal("the field 'reload' must have a 'command'");
            }
        }
    }

    public Profile {
        if ((roleLabel == null) != (primaryRole == null) || (switchover != null && roleLabel == null)) {
            throw new Refusal(
                    "the fields 'roleLabel' and 'primaryRole' go together: set both or neither. The field 'switchover' requires both");
        }
    }

    public static Optional<Profile> of(HasMetadata workload) {
        return Pods.annotation(workload, ANNOTATION).map(text -> {
            try {
                return parse(text);
            } catch (Refusal invalid) {
                throw new Refusal(ANNOTATION + " on " + workload.getKind() + " " + Pods.name(workload) + ": "
                        + invalid.getMessage());
            }
        });
    }

    static Profile parse(String text) {
        try {
            return Optional.ofNullable(YAML.readValue(text.replace("\uFEFF", ""), Profile.class))
                    .orElseThrow(() -> new Refusal("the annotation is empty"));
        } catch (JsonProcessingException invalid) {
            throw new Refusal(explain(invalid));
        }
    }

    /** Describes a YAML error without quoting the annotation's text, because a command in it may contain a password. */
    private static String explain(JsonProcessingException invalid) {
        if (Failures.isRefusal(invalid)) {
            return Failures.message(invalid);
        } else if (invalid instanceof UnrecognizedPropertyException unknown) {
            return "there is no field " + unknown.getPropertyName() + "; the valid fields are "
                    + unknown.getKnownPropertyIds();
        }
        JsonLocation where = invalid.getLocation();
        String line = where == null ? "" : " at line " + where.getLineNr();
        List<JsonMappingException.Reference> path =
                invalid instanceof JsonMappingException mapping ? mapping.getPath() : List.of();
        String field = path.isEmpty() ? null : path.get(0).getFieldName();
        return field == null
                ? "the annotation is not a YAML mapping that has each key once" + line
                : field + " has a value of the wrong type" + line
                        + " (note that a command is a list of strings, such as [sh, -c, promote])";
    }
}
