package dev.dbops.worker.notify;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import dev.dbops.time.Durations;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Posts JSON to the URL in DBOPS_WEBHOOK_URL. The URL is a secret, so exception messages, which may quote it, never leave this class. */
public final class Webhook {
    public static final String VARIABLE = "DBOPS_WEBHOOK_URL";
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    private final URI address;

    /** Limits concurrent posts, so that a webhook that hangs cannot use up the worker's activity slots. */
    private final Semaphore connections = new Semaphore(4);

    /** No notification is posted before this time, which comes from the webhook's last Retry-After header. */
    private volatile Instant quietUntil = Instant.MIN;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(LIMIT)
            .build();

    /** The reason that a post to the webhook failed, and whether and when to retry the post. */
    record Failure(String why, boolean retryable, @Nullable Duration retryAfter) {}

    private Webhook(URI address) {
        this.address = address;
    }

    /** Returns the webhook set in the DBOPS_WEBHOOK_URL environment variable, or empty if the variable is unset or blank. */
    public static Optional<Webhook> from(Map<String, String> variables) {
        String text = variables.getOrDefault(VARIABLE, "").strip();
        return text.isEmpty() ? Optional.empty() : Optional.of(new Webhook(parse(text)));
    }

    private static URI parse(String text) {
        Refusal refusal = new Refusal(
                VARIABLE + " must be an http or https address, with no user name or password before the host");
        try {
            URI address = HttpRequest.newBuilder(URI.create(text)).build().uri();
            if (address.getRawUserInfo() != null) {
                throw refusal;
            }
            return address;
        } catch (IllegalArgumentException malformed) {
            throw refusal;
        }
    }

    Optional<Failure> post(String json) {
        Instant now = Instant.now();
        Instant until = quietUntil;
        if (now.isBefore(until)) {
            return Optional.of(new Failure(
                    "the delay in the webhook's Retry-After header has not passed",
                    true,
                    Duration.between(now, until)));
        }
        try {
            if (!connections.tryAcquire(1, TimeUnit.SECONDS)) {
                return Optional.of(new Failure("the webhook is still busy with other notifications", true, null));
            }
            try {
                return send(json);
            } finally {
                connections.release();
            }
        } catch (InterruptedException interrupted) {
            throw Faults.stopping(interrupted);
        }
    }

    /** Returns the delay in a Retry-After header, which holds seconds or a date, or empty if the header is malformed or in the past. */
    static Optional<Duration> retryAfter(String header, Instant now) {
        try {
            Duration pause = header.matches("\\d{1,12}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(now, DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from));
            return Optional.of(Durations.shorter(pause, LONGEST_RETRY_AFTER))
                    .filter(time -> time.compareTo(Duration.ZERO) > 0);
        } catch (DateTimeParseException unreadable) {
            return Optional.empty();
        }
    }

    /** Posts the JSON, and returns any failure. Redirects are not followed, as they would send the data to a URL that nobody configured. */
    private Optional<Failure> send(String json) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        // Send asynchronously, because HttpClient's own timeout does not cover a response body that never ends.
        CompletableFuture<HttpResponse<Void>> answer = http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        try {
            HttpResponse<Void> response = answer.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
            int code = response.statusCode();
            if (code / 100 == 2) {
                return Optional.empty();
            }
            boolean retryable = code == 408 || code == 429 || code >= 500;
            String header = response.headers().firstValue("Retry-After").orElse("");
            Duration pause =
                    retryable ? retryAfter(header.strip(), Instant.now()).orElse(null) : null;
            if (pause != null) {
                quietUntil = Instant.now().plus(pause);
            }
            return Optional.of(new Failure("it answered " + code, retryable, pause));
        } catch (TimeoutException slow) {
            return Optional.of(new Failure("it did not answer within " + Durations.format(LIMIT), true, null));
        } catch (ExecutionException failed) {
            String cause =
                    requireNonNullElse(failed.getCause(), failed).getClass().getSimpleName();
            return Optional.of(new Failure("it could not be reached (" + cause + ")", true, null));
        } finally {
            answer.cancel(true);
        }
    }
}
