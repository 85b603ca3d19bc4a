package dev.dbops.worker.notify;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import dev.dbops.time.Durations;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Posts JSON to an address that is a secret. No exception's text leaves this class, since one may quote the address. */
public final class Webhook {
    public static final String VARIABLE = "DBOPS_WEBHOOK_URL";
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private final URI address;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(LIMIT)
            .build();

    /** Why a post was not taken, and whether a later one might be. */
    record Miss(String why, boolean passing) {}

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

    /** A redirect is not followed: it would hand the status to an address that nobody chose. */
    Optional<Miss> post(String json) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        // The client's own timeout would not cover a body that never ends.
        CompletableFuture<HttpResponse<Void>> answer = http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        try {
            int code = answer.get(LIMIT.toSeconds(), TimeUnit.SECONDS).statusCode();
            return code / 100 == 2
                    ? Optional.empty()
                    : Optional.of(new Miss("it answered " + code, code == 408 || code == 429 || code >= 500));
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
