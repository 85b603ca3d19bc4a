package dev.dbops.sandbox.api;

/** The simulated API server's HTTP response. */
public record Reply(int code, String body) {
    public static Reply ok(Object body) {
        return new Reply(200, body.toString());
    }
}
