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

    /** The end of the endpoint's Retry-After, which applies to every notification. */
    private volatile Instant quietUntil = Instant.MIN;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(LIMIT)
            .build();

    /** Why a post failed, and whether to retry it. */
    record Failure(String why, boolean retryable, @Nullable Duration retryAfter) {}

    private Webhook(URI address) {
        this.address = address;
    }

    /** Empty if the variable is unset or blank. */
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
            return Optional.of(new Failure("its Retry-After time has not passed", true, Duration.between(now, until)));
        }
        try {
            if (!connections.tryAcquire(1, TimeUnit.SECONDS)) {
                return Optional.of(new Failure("it is still busy with other notifications", true, null));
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

    /** Parses Retry-After, which is seconds or a date. Empty if it is malformed or in the past. */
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

    /** Does not follow redirects, which would send the status to an address that nobody configured. */
    private Optional<Failure> send(String json) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        // The client's own timeout would not cover a body that never ends.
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
