package dev.dbops.template;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import dev.dbops.cluster.Component;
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
        series().filter(series -> !opens.include(series))
                .map(Series::toString)
                .or(() -> image().filter(image -> REFUSES_HARM.applies())
                        .flatMap(image -> opens.excludedMajor(present(), image))
                        .map(String::valueOf))
                .ifPresent(version -> {
                    throw new Refusal(
                            "cannot give " + component.name() + " version " + version + ": " + opens.explain());
                });
    }

    /** The series to which there may be no way back, or null where there is one. */
    @Nullable
    Series oneWayFrom() {
        Versions opens = component.database().opens();
        boolean concerned =
                REFUSES_HARM.applies() && (image().isPresent() || wanted instanceof TemplateValue.ServiceVersion);
        return opens == null || !concerned ? null : opens.oneWayFrom();
    }

    /** Puts the check of the image in front of the plan, and marks its point of no return. */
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
        return checked.pointOfNoReturn(
                first.get(),
                component.name(),
                series().map(series -> "Version " + series)
                                .orElse("If the image has a later version than " + from + ", it")
                        + " rewrites the files so that " + from
                        + " cannot open them, and from there on a failure or a cancellation keeps the new version");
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

    /** Empty unless it is the database's own that changes. */
    private Optional<String> image() {
        return wanted instanceof TemplateValue.Image image
                        && image.containers().contains(component.database().container())
                ? Optional.of(image.image())
                : Optional.empty();
    }

    private String present() {
        return component
                .workload()
                .template()
                .container(component.database().container())
                .image();
    }
}
