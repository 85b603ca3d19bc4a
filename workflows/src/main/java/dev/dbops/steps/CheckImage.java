package dev.dbops.steps;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Workload;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.postcondition.DataActivities;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.stream.Stream;

/** Detects the database version inside an image before any member runs it, since the image's tag may be missing or wrong. */
public record CheckImage(String component, String image) implements Step.Check {
    public static Plan of(Component component, String image) {
        return component.database().checksImages() ? Plan.of(new CheckImage(component.name(), image)) : Plan.EMPTY;
    }

    /** Plans a version check for any image that someone else put in the pod template, and that the plan's restarts would roll out. */
    public static Plan ofUnapplied(Plan plan, Cluster cluster) {
        List<String> checked = plan.steps().stream()
                .flatMap(step -> step instanceof CheckImage check ? Stream.of(check.component) : Stream.empty())
                .toList();
        List<Component> restarted = plan.disturbances(cluster).stream()
                .filter(each -> each instanceof Disturbance.Replacement && !checked.contains(each.component()))
                .map(each -> cluster.component(each.component()))
                .distinct()
                .toList();
        return Plan.forEach(restarted, CheckImage::ofUnapplied);
    }

    private static Plan ofUnapplied(Component component) {
        if (!component.database().checksImages() || component.has(Workload.Trait.OPERATED)) {
            return Plan.EMPTY;
        }
        String container = component.database().container();
        String image = component.image();
        boolean unapplied = component.members().stream()
                .filter(Member::outdated)
                .flatMap(member -> Stream.ofNullable(member.running()))
                .flatMap(pod -> pod.containers().stream())
                .anyMatch(each -> each.name().equals(container) && !each.image().equals(image));
        return unapplied ? of(component, image) : Plan.EMPTY;
    }

    @Override
    public Label label() {
        return Label.of("check the version in " + image, "check-image", component, image);
    }

    @Override
    public Outcome run(StepContext context) {
        DataActivities.ImageReport report = context.activities(DataActivities.class)
                .checkImage(
                        context.scope(component), image, Workflow.randomUUID().toString());
        Versions.Series series = report.series();
        if (series == null) {
            context.warn("the version in " + image + " was not checked: " + report.unchecked());
            return Outcome.done("not checked");
        }
        context.imageSeries().put(component, series);
        return Outcome.done("it has " + series);
    }
}
