package dev.dbops.managementcenter.desired;

import static dev.dbops.managementcenter.spec.LocalAdmin.PASSWORD_KEY;
import static dev.dbops.managementcenter.spec.LocalAdmin.USERNAME;
import static dev.dbops.managementcenter.spec.LocalAdmin.USERNAME_KEY;

import dev.dbops.failure.Refusal;
import io.fabric8.kubernetes.api.model.Secret;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** The password of Management Center's administrator. It is generated once, and then always read from the Secret that dbops creates. */
public final class AdminPassword {
    private static final String LETTERS = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";
    private static final int PAIRS = 12;
    private static final int PAIRS_IN_A_GROUP = 3;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Optional<String> stored;
    private final String salt;

    /** {@code live} is the existing Secret in which dbops stores the administrator's password, or empty if it has not been created yet. */
    public AdminPassword(Optional<Secret> live) {
        stored = live.flatMap(secret -> Inputs.value(secret, PASSWORD_KEY));
        salt = live.map(secret -> secret.getMetadata().getUid()).orElse("");
    }

    /** Returns the Secret entries with the administrator's credentials. Management Center's hz-mc tool reads admin.args, so ps never shows the password. */
    Map<String, String> files() {
        String password = stored.orElseGet(() -> generate(RANDOM));
        if (password.chars().anyMatch(Character::isISOControl)) {
            throw new Refusal(
                    "the Secret with this ManagementCenter's name has a line break or other control character in '"
                            + PASSWORD_KEY + "' (correct it, or remove the key to have a password generated)");
        }
        String arguments = ConfigFiles.argument("username", USERNAME) + ConfigFiles.argument("password", password);
        return Map.of(USERNAME_KEY, USERNAME, PASSWORD_KEY, password, "admin.args", arguments);
    }

    /** Returns a hash of the password, salted with the Secret's UID. The pod template holds the hash, so a new password restarts the pod. */
    String digest() {
        return Digest.of(salt, stored.orElse(""));
    }

    /**
     * Generates a password with about 107 bits of entropy. Management Center requires a letter, a digit and a special character,
     * and rejects sequences such as aa, abc or 321. Alternating letters and digits avoids such sequences.
     */
    static String generate(RandomGenerator random) {
        StringBuilder password = new StringBuilder();
        for (int pair = 0; pair < PAIRS; pair++) {
            if (pair > 0 && pair % PAIRS_IN_A_GROUP == 0) {
                password.append('-');
            }
            password.append(LETTERS.charAt(random.nextInt(LETTERS.length()))).append(random.nextInt(10));
        }
        return password.toString();
    }
}
