package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Shell;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Evicts one pod as kubectl drain does: it asks again after a 429, is done when the pod is gone, and gives up on any other error. */
record Evictor(Judge judge, String pod, String uid, Consumer<String> onDelay) {
    private static final Duration RETRY_AFTER = Duration.ofSeconds(3);

    /**
     * The request that got through.
     *
     * @param looked when the member was asked for its role, just before
     * @param led whether it then said that it was the primary
     * @param pods the members just after
     */
    record Admission(String pod, Instant looked, boolean led, Instant answered, List<Pod> pods) {}

    Admission evict() {
        Instant deadline = Instant.now().plus(Runs.STUCK_AFTER);
        while (true) {
            Instant looked = Instant.now();
            boolean led = judge.ask(pod, judge.subject().database.roleScript()).equals("primary");
            Shell.Result answer = judge.lab().evict(pod, "{\"preconditions\": {\"uid\": \"" + uid + "\"}}");
            // dbops restarts a Deployment's only pod instead, and the next one has another name.
            boolean replaced =
                    judge.subject() == Subject.PG_ALONE && answer.err().contains("(NotFound)");
            if (answer.exit() == 0 || replaced) {
                return new Admission(
                        pod, looked, led, Instant.now(), judge.lab().pods(judge.subject().cluster));
            }
            assertThat(answer.err()).as("the answer to the eviction of %s", pod).contains("(TooManyRequests)");
            assertThat(Instant.now())
                    .as("the eviction of %s is stuck: %s", pod, answer.err())
                    .isBefore(deadline);
            onDelay.accept(answer.err());
            Shell.pause(RETRY_AFTER);
        }
    }
}
