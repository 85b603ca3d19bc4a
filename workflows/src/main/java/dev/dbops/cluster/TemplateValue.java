package dev.dbops.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.stream.Stream;

/** The value of one pod template field that dbops can change: an image, a container's resources, or an operator's service version. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "field")
@JsonSubTypes({
    @JsonSubTypes.Type(value = TemplateValue.Image.class, name = "image"),
    @JsonSubTypes.Type(value = TemplateValue.Sizing.class, name = "resources"),
    @JsonSubTypes.Type(value = TemplateValue.ServiceVersion.class, name = "serviceVersion")
})
public sealed interface TemplateValue {
    /** Returns the value that this field currently has in the given template. */
    TemplateValue readFrom(Template template);

    String describe();

    default boolean holdsIn(Template template) {
        return equals(readFrom(template));
    }

    /** Returns whether a running pod has this value, allowing for changes by admission controllers. */
    default boolean showsIn(Template pod) {
        return holdsIn(pod);
    }

    /**
     * A container's image.
     *
     * @param alongside other containers that use the same image, and are upgraded together with this container
     */
    record Image(
            String container,
            String image,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> alongside) implements TemplateValue {

        /** Returns the container's current image, listing in {@code alongside} only the containers that still use that same image. */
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

        /** Compares images loosely, because an admission controller may prefix a registry mirror or append a digest. */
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

    /** A database version, such as KubeBlocks' serviceVersion, from which the operator chooses the images. */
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
