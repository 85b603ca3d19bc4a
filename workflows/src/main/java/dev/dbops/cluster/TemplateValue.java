package dev.dbops.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.stream.Stream;

/** The value of one field of a template. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "field")
@JsonSubTypes({
    @JsonSubTypes.Type(value = TemplateValue.Image.class, name = "image"),
    @JsonSubTypes.Type(value = TemplateValue.Sizing.class, name = "resources"),
    @JsonSubTypes.Type(value = TemplateValue.ServiceVersion.class, name = "serviceVersion")
})
public sealed interface TemplateValue {
    /** The value that the same field has in the template. */
    TemplateValue readFrom(Template template);

    String describe();

    default boolean holdsIn(Template template) {
        return equals(readFrom(template));
    }

    /** Whether a running pod has the value, allowing for changes by admission controllers. */
    default boolean showsIn(Template pod) {
        return holdsIn(pod);
    }

    /**
     * A container's image.
     *
     * @param alongside other containers that have the same image, and change with it
     */
    record Image(
            String container,
            String image,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> alongside) implements TemplateValue {

        /** Leaves out the other containers that are missing from the template, or have a different image there. */
        @Override
        public TemplateValue readFrom(Template template) {
            String found = template.container(container).image();
            List<String> sharing = template.containersWith(found);
            List<String> same = alongside.stream().filter(sharing::contains).toList();
            return new Image(container, found, same);
        }

        public List<String> containers() {
            return Stream.concat(Stream.of(container), alongside.stream()).toList();
        }

        /** An admission controller may prefix a registry mirror or append a digest. */
        @Override
        public boolean showsIn(Template pod) {
            String wanted = image.replaceAll(".*/", "");
            return containers().stream()
                    .map(name -> pod.container(name).image().replaceAll(".*/", ""))
                    .allMatch(running -> running.equals(wanted)
                            || running.startsWith(wanted + "@")
                            || running.startsWith(wanted + ":latest"));
        }

        @Override
        public String describe() {
            return "image " + image + (alongside.isEmpty() ? "" : " in " + Names.list(containers()));
        }
    }

    /** A container's requests and limits. */
    record Sizing(String container, Resources resources) implements TemplateValue {
        @Override
        public TemplateValue readFrom(Template template) {
            return new Sizing(container, template.container(container).resources());
        }

        @Override
        public boolean holdsIn(Template template) {
            return resources.means(template.container(container).resources());
        }

        @Override
        public boolean showsIn(Template pod) {
            return pod.container(container).resources().includes(resources);
        }

        @Override
        public String describe() {
            return resources.describe();
        }
    }

    /** The database version that an operator maps to images. */
    record ServiceVersion(String version) implements TemplateValue {
        @Override
        public TemplateValue readFrom(Template template) {
            return new ServiceVersion(requireNonNullElse(template.serviceVersion(), ""));
        }

        @Override
        public String describe() {
            return "service version " + version;
        }
    }
}
