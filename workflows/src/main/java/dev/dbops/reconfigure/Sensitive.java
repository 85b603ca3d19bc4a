package dev.dbops.reconfigure;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises settings that hold credentials. */
public final class Sensitive {
    /** Matches the names of settings whose value is a credential. It does not match names such as password_encryption or ssl_key_file. */
    private static final Pattern PASSWORD = Pattern.compile(
            "(?is)(.*(password|passwd|passphrase|secret|[._-]pass|[._-]pwd|(api|access|secret|private)[._-]?key|[._-]token)"
                    + "|pass|pwd|token|requirepass|masterauth|primaryauth|sentinel (auth|sentinel)-pass.*|.*sasl[._]jaas[._]config)");

    /** Matches setting names that look like credentials but are not, such as allow_empty_password. */
    private static final Pattern LOOKALIKE = Pattern.compile(
            "(?is).*(auth[._-]token|cluster[._-]token|(allow|require|validate|enable|skip|use|empty|expired|ask)[._-].*password)");

    private static final Pattern SUSPECT = Pattern.compile(
            "(?is).*(password(?!_encryption)|passwd|passphrase|secret|token|credential|conninfo|private).*|(user|rename-command) .*");

    private static final Pattern EMBEDDED =
            Pattern.compile("(?is).*(\\b(password|pwd)\\s*=|://[^/@\\s]*:[^/@\\s]+@).*");

    private Sensitive() {}

    /** Returns whether the setting contains a credential, which must stay out of requests because Temporal stores them in its history. */
    public static boolean isPassword(String key, String value) {
        boolean named =
                PASSWORD.matcher(key).matches() && !LOOKALIKE.matcher(key).matches();
        return (named && !value.isEmpty())
                || EMBEDDED.matcher(value).matches()
                || (key.startsWith("user ") && value.contains(">"));
    }

    /** Returns whether a setting's value should be masked in output. When in doubt, returns true. */
    public static boolean mayBeSecret(String key, @Nullable String value) {
        return PASSWORD.matcher(key).matches()
                || SUSPECT.matcher(key).matches()
                || (value != null && isPassword(key, value));
    }
}
