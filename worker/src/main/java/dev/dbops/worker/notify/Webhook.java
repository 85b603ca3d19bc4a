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

/** Posts JSON to an address that is a secret. No exception's text leaves this class, since one may quote the address. */
public final class Webhook {
    public static final String VARIABLE = "DBOPS_WEBHOOK_URL";
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    private final URI address;

    /** An endpoint that hangs must not take up the worker's activity slots. */
    private final Semaphore connections = new Semaphore(4);

    /** A rate limit is the endpoint's, so it holds for every notice. */
    private volatile Instant quietUntil = Instant.MIN;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(LIMIT)
            .build();

    /** Why a post was not taken, and whether a later one might be. */
    record Miss(String why, boolean passing, @Nullable Duration retryAfter) {
        Miss(String why, boolean passing) {
            this(why, passing, null);
        }
    }

    private Webhook(URI address) {
        this.address = address;
    }

    /** Empty where the variable is unset or blank. */
    public static Optional<Webhook> from(Map<String, String> variables) {
        return Optional.ofNullable(variables.get(VARIABLE))
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .map(Webhook::parse)
                .map(Webhook::new);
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

    Optional<Miss> post(String json) {
        Instant now = Instant.now();
        Instant until = quietUntil;
        if (now.isBefore(until)) {
            return Optional.of(new Miss("it has asked for a pause", true, Duration.between(now, until)));
        }
        try {
            if (!connections.tryAcquire(1, TimeUnit.SECONDS)) {
                return Optional.of(new Miss("it is still busy with other notices", true));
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

    /** In seconds, or as a date. Empty for one that cannot be read or has passed. */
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

    private Miss refusal(HttpResponse<Void> response) {
        int code = response.statusCode();
        boolean passing = code == 408 || code == 429 || code >= 500;
        Optional<Duration> pause = response.headers()
                .firstValue("Retry-After")
                .filter(header -> passing)
                .flatMap(header -> retryAfter(header.strip(), Instant.now()));
        pause.ifPresent(time -> quietUntil = Instant.now().plus(time));
        return new Miss("it answered " + code, passing, pause.orElse(null));
    }

    /** A redirect is not followed: it would hand the status to an address that nobody chose. */
    private Optional<Miss> send(String json) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        // The client's own timeout would not cover a body that never ends.
        CompletableFuture<HttpResponse<Void>> answer = http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        try {
            HttpResponse<Void> response = answer.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
            return response.statusCode() / 100 == 2 ? Optional.empty() : Optional.of(refusal(response));
        } catch (TimeoutException slow) {
            return Optional.of(new Miss("it did not answer within " + Durations.format(LIMIT), true));
        } catch (ExecutionException failed) {
            return Optional.of(new Miss(
                    "it could not be reached ("
                            + requireNonNullElse(failed.getCause(), failed)
                                    .getClass()
                                    .getSimpleName() + ")",
                    true));
        } finally {
            answer.cancel(true);
        }
    }
}
