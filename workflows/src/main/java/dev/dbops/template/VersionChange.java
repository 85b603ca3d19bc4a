package dev.dbops.template;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Versions.Series;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.steps.CheckImage;
import dev.dbops.steps.RestartMembers;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an upgrade means for one component's data, as far as the image's tag or the service version tells. */
record VersionChange(Component component, TemplateValue wanted) {
    void requireOpensData() {
        Versions opens = component.database().opens();
        if (opens == null) {
            return;
        }
        Optional<?> excluded = series().filter(series -> !opens.include(series));
        if (excluded.isEmpty() && image().isPresent() && REFUSES_HARM.applies()) {
            excluded = opens.excludedMajor(present(), image().get());
        }
        if (excluded.isPresent()) {
            throw new Refusal(
                    "cannot give " + component.name() + " version " + excluded.get() + ": " + opens.explain());
        }
    }

    /** The running series, if the upgrade may be impossible to roll back; otherwise null. */
    @Nullable
    Series oneWayFrom() {
        Versions opens = component.database().opens();
        boolean concerned =
                REFUSES_HARM.applies() && (image().isPresent() || wanted instanceof TemplateValue.ServiceVersion);
        return opens == null || !concerned ? null : opens.oneWayFrom();
    }

    /** Adds the image check at the start of the plan, and marks the point of no return. */
    Plan guard(Plan plan) {
        Optional<Step> first = plan.steps().stream()
                .filter(step -> component.workload().rollout() == Workload.ReplacedBy.BY_DBOPS
                        ? step instanceof RestartMembers
                        : step instanceof ChangeTemplate)
                .findFirst();
        if (first.isEmpty()) {
            return plan;
        }
        Plan checked = image().map(image -> CheckImage.of(component, image))
                .orElse(Plan.EMPTY)
                .then(plan);
        Series from = oneWayFrom();
        if (from == null
                || series().filter(series -> series.compareTo(from) <= 0).isPresent()) {
            return checked;
        }
        String subject = series().map(series -> "Version " + series)
                .orElse("If the image has a later version than " + from + ", it");
        String why = subject + " rewrites the files so that " + from
                + " cannot open them, and from there on a failure or a cancellation keeps the new version";
        return checked.pointOfNoReturn(first.get(), component.name(), why);
    }

    private Optional<Series> series() {
        Versions opens = component.database().opens();
        if (wanted instanceof TemplateValue.ServiceVersion version) {
            return Series.of(version.version()).filter(series -> REFUSES_HARM.applies());
        }
        return image().filter(image -> opens != null
                        && Series.ofImage(present()).map(opens::include).orElse(true))
                .flatMap(Series::ofImage);
    }

    /** The new image, if it is for the database's container. */
    private Optional<String> image() {
        return wanted instanceof TemplateValue.Image image
                        && image.containers().contains(component.database().container())
                ? Optional.of(image.image())
                : Optional.empty();
    }

    private String present() {
        Template template = component.workload().template();
        return template.container(component.database().container()).image();
    }
}
