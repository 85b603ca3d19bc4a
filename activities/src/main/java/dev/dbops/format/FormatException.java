package dev.dbops.format;

/** A file that cannot be read, or an edit that cannot be made. Files hold passwords, so no message quotes a value. */
public final class FormatException extends RuntimeException {
    FormatException(String message) {
        super(message);
    }
}
