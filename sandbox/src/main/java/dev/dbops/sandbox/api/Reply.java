package dev.dbops.sandbox.api;

/** The answer to a request. */
public record Reply(int code, String body) {
    public static Reply ok(Object body) {
        return new Reply(200, body.toString());
    }
}
