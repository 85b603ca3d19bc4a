package dev.dbops.format;

/** Thrown when a configuration file cannot be parsed or edited. Such files hold passwords, so the message never quotes a value. */
public final class FormatException extends RuntimeException {
    FormatException(String message) {
        super(message);
    }
}
