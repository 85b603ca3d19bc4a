package dev.dbops.sandbox.api;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Thrown to make the simulated API server answer a request with an HTTP error. */
public final class Rejection extends RuntimeException {
    private final int code;
    private final String reason;

    public Rejection(int code, String reason, String message) {
        super(message);
        this.code = code;
        this.reason = reason;
    }

    public static Rejection conflict(Call call) {
        String problem = call.kind().plural() + " \"" + call.name() + "\": the object has been modified";
        return new Rejection(409, "Conflict", "Operation cannot be fulfilled on " + problem);
    }

    public static Rejection forbidden(Call call) {
        return new Rejection(403, "Forbidden", call.kind().plural() + " is forbidden: the worker may not " + call);
    }

    public static Rejection unavailable() {
        return new Rejection(503, "ServiceUnavailable", "the server is currently unable to handle the request");
    }

    static Rejection notFound(String what) {
        return new Rejection(404, "NotFound", what + " not found");
    }

    Reply reply() {
        ObjectNode status = Json.object().put("apiVersion", "v1").put("kind", "Status");
        status.put("status", "Failure").put("code", code).put("reason", reason).put("message", getMessage());
        return new Reply(code, status.toString());
    }
}
