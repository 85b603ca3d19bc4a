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

/** The administrator's password. It is generated once, and then always read from the resource's Secret. */
public final class AdminPassword {
    private static final String LETTERS = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";
    private static final int PAIRS = 12;
    private static final int PAIRS_IN_A_GROUP = 3;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Optional<String> stored;
    private final String salt;

    /** {@code live} is the resource's own Secret, if it exists. */
    public AdminPassword(Optional<Secret> live) {
        stored = live.flatMap(secret -> Inputs.value(secret, PASSWORD_KEY));
        salt = live.map(secret -> secret.getMetadata().getUid()).orElse("");
    }

    /** The Secret's entries. The argument file keeps the password off the command line of {@code hz-mc conf}. */
    Map<String, String> files() {
        String password = stored.orElseGet(() -> generate(RANDOM));
        if (password.chars().anyMatch(Character::isISOControl)) {
            throw new Refusal("the resource's Secret has a line break or other control character in '" + PASSWORD_KEY
                    + "' (correct it, or remove the key to have a password generated)");
        }
        String arguments = ConfigFiles.argument("username", USERNAME) + ConfigFiles.argument("password", password);
        return Map.of(USERNAME_KEY, USERNAME, PASSWORD_KEY, password, "admin.args", arguments);
    }

    /** Changes with the stored password, and so restarts the pod. The Secret's UID salts it. */
    String digest() {
        return Digest.of(salt, stored.orElse(""));
    }

    /**
     * About 107 bits. Management Center requires a letter, a digit and a special character, and rejects sequences such as
     * aa, abc or 321. Alternating letters and digits avoids those.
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
