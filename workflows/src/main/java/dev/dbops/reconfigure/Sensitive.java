package dev.dbops.reconfigure;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises settings that hold credentials. */
public final class Sensitive {
    /** Names whose value is itself the credential, unlike password_encryption or ssl_key_file. */
    private static final Pattern PASSWORD = Pattern.compile(
            "(?is)(.*(password|passwd|passphrase|secret|[._-]pass|[._-]pwd|(api|access|secret|private)[._-]?key|[._-]token)"
                    + "|pass|pwd|token|requirepass|masterauth|primaryauth|sentinel (auth|sentinel)-pass.*|.*sasl[._]jaas[._]config)");

    /** Names that end like a password's, but do not hold one. */
    private static final Pattern LOOKALIKE = Pattern.compile(
            "(?is).*(auth[._-]token|cluster[._-]token|(allow|require|validate|enable|skip|use|empty|expired|ask)[._-].*password)");

    private static final Pattern SUSPECT = Pattern.compile(
            "(?is).*(password(?!_encryption)|passwd|passphrase|secret|token|credential|conninfo|private).*|(user|rename-command) .*");

    private static final Pattern EMBEDDED =
            Pattern.compile("(?is).*(\\b(password|pwd)\\s*=|://[^/@\\s]*:[^/@\\s]+@).*");

    private Sensitive() {}

    /** Whether this would put a credential into the request, and so into its history. */
    public static boolean isPassword(String key, String value) {
        boolean named =
                PASSWORD.matcher(key).matches() && !LOOKALIKE.matcher(key).matches();
        return (named && !value.isEmpty())
                || EMBEDDED.matcher(value).matches()
                || (key.startsWith("user ") && value.contains(">"));
    }

    /** Whether a value read from the cluster should be masked. Errs on the side of masking. */
    public static boolean mayBeSecret(String key, @Nullable String value) {
        return PASSWORD.matcher(key).matches()
                || SUSPECT.matcher(key).matches()
                || (value != null && isPassword(key, value));
    }
}
