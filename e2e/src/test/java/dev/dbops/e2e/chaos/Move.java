package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** An operation, and what must be true the moment that it has succeeded. */
record Move(List<String> words, Runnable mustHold) {

    /** One that the database's present state allows. The serial number keeps values from repeating. */
    static Move choose(Random random, Judge judge, int serial) {
        Subject subject = judge.subject();
        if (judge.replicas() == 0) {
            return of(judge, () -> {}, "start");
        }
        Map<String, String> before = judge.lab().uids(subject.cluster);
        return switch (random.nextInt(subject == Subject.PG ? 9 : 8)) {
            case 0, 1, 2 -> {
                String candidate = subject.cluster + "-" + random.nextInt(3);
                yield of(
                        judge,
                        () -> assertThat(judge.healthyPrimary()).isEqualTo(candidate),
                        "switchover",
                        "--candidate",
                        candidate);
            }
            case 3 ->
                of(
                        judge,
                        () -> assertThat(judge.lab().uids(subject.cluster).values())
                                .doesNotContainAnyElementsOf(before.values()),
                        "restart");
            case 4 ->
                new Move(
                        List.of("stop", subject.cluster),
                        () -> assertThat(judge.lab().pods(subject.cluster)).isEmpty());
            case 5 -> {
                String value = String.valueOf(10_001 + serial);
                yield of(
                        judge,
                        () -> assertThat(judge.ask(subject.settingScript).values())
                                .containsOnly(value),
                        "reconfigure",
                        "--set",
                        subject.setting + "=" + value);
            }
            case 6 -> random.nextBoolean() ? resize(judge, (100 + serial) + "Mi") : upgrade(judge);
            case 7 -> of(judge, () -> {}, "switchover");
            default -> {
                int replicas = 7 - judge.replicas();
                yield of(
                        judge,
                        () -> assertThat(judge.replicas()).isEqualTo(replicas),
                        "scale",
                        "--replicas",
                        String.valueOf(replicas));
            }
        };
    }

    private static Move resize(Judge judge, String memory) {
        return of(
                judge,
                () -> assertThat(judge.containers())
                        .allSatisfy(each -> assertThat(
                                        each.getResources().getRequests().get("memory"))
                                .hasToString(memory)),
                "resize",
                "--memory",
                memory);
    }

    private static Move upgrade(Judge judge) {
        String image =
                "lab.local/databases:" + (judge.containers().get(0).getImage().endsWith("1") ? 2 : 1);
        return of(
                judge,
                () -> assertThat(judge.containers())
                        .extracting(Container::getImage)
                        .containsOnly(image),
                "upgrade",
                "--container",
                judge.subject().container,
                "--image",
                image);
    }

    static Move of(Judge judge, Runnable also, String verb, String... flags) {
        return new Move(
                Stream.concat(Stream.of(verb, judge.subject().cluster), Stream.of(flags))
                        .toList(),
                () -> {
                    judge.healthyPrimary();
                    also.run();
                });
    }
}
