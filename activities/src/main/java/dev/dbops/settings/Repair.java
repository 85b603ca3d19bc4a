package dev.dbops.settings;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.PodExec;
import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.Optional;

/** Tells whether a change that did not succeed was a repair all the same, so that its rollback would write bad settings back. */
record Repair(ComponentConfig config, Component now, SettingsChange settings) {
    /** Completes "since ...". */
    Optional<String> evidence() {
        Baseline before = settings.before();
        if (before.suspect()) {
            return Optional.of("no member ran with the previous ones");
        }
        List<PodExec> open = now.members().stream()
                .filter(member -> member.health() != Health.DOWN && member.health() != Health.UNKNOWN)
                .map(Member::name)
                .map(config::console)
                .filter(member -> !config.driver().refusesLogin(member))
                .toList();
        Optional<String> mended = open.stream()
                .map(PodExec::name)
                .filter(name -> !before.serving()
                        && (before.down().contains(name) || before.lockedOut().get(name) == AccessFailure.Kind.LOGIN))
                .findFirst()
                .map(name -> "no member served with the previous ones, and " + name + " now answers");
        boolean harmless = now.members().stream()
                .allMatch(member -> before.down().contains(member.name())
                        || open.stream().anyMatch(each -> each.name().equals(member.name())));
        return mended.or(
                () -> open.stream().filter(member -> harmless).findFirst().flatMap(this::objectionToPrevious));
    }

    private Optional<String> objectionToPrevious(PodExec member) {
        try {
            config.driver().parse(member, settings.reversed().files(), List.of());
            return Optional.empty();
        } catch (Refusal objection) {
            return Optional.of("the database would not start with the previous ones");
        }
    }
}
