package dev.dbops.sealing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.operation.Target;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.ReconfigureRequest;
import dev.dbops.sealing.Sealed.SealingKey;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class SealedTest {
    private static final KeyPair KEY = generate();

    private static KeyPair generate() {
        try {
            return KeyPairGenerator.getInstance(Sealed.CURVE).generateKeyPair();
        } catch (NoSuchAlgorithmException unsupported) {
            throw new AssertionError(unsupported);
        }
    }

    private static Sealed seal(String text) {
        return Sealed.of(
                text,
                new SealingKey(
                        "shop",
                        Base64.getEncoder().encodeToString(KEY.getPublic().getEncoded())),
                "shop/pg");
    }

    @Property(seed = "1", tries = 60)
    void anyTextComesBackAsItWas(@ForAll @StringLength(max = 200) String text) {
        assertThat(Sealed.parse(seal(text).toString()).flatMap(box -> box.open(KEY)))
                .contains(text);
    }

    @Test
    void neitherEqualityNorTheLengthOfAShortTextShows() {
        assertThat(seal("hunter2")).isNotEqualTo(seal("hunter2"));
        assertThat(seal("a").box()).hasSameSizeAs(seal("a".repeat(60)).box());
    }

    @Test
    void itOpensOnlyWithItsKeyAndForItsCluster() {
        Sealed sealed = seal("hunter2");

        assertThat(sealed.open(generate())).isEmpty();
        assertThat(sealed.isFor(new ClusterRef("shop", "pg"))).isTrue();
        assertThat(sealed.isFor(new ClusterRef("shop", "other"))).isFalse();
        assertThat(new Sealed("shop", "*/*", sealed.box()).open(KEY)).isEmpty();
        assertThat(new Sealed("shop", "shop/pg", sealed.box().substring(0, 9)).open(KEY))
                .isEmpty();
    }

    @Test
    void theLargestRequestCanStillBeSealed() {
        String content = "x".repeat(ReconfigureRequest.MAX_BYTES);
        ReconfigureRequest sealed = ReconfigureRequest.of(
                        Target.of("shop", "pg"), FileChange.replacing("a.conf", content))
                .withFreeText(text -> seal(text).toString());

        assertThat(Sealed.parse(sealed.files().get(0).content()).flatMap(box -> box.open(KEY)))
                .contains(content);
    }

    @Test
    void onlyWhatIsKnownToBeHarmlessIsLeftReadable() {
        FileChange change = FileChange.setting(Map.of(
                "work_mem",
                "16MB",
                "jit",
                "off",
                "save",
                "3600 1",
                "archive_command",
                "true; PGPASSWORD=x",
                "name",
                "abc123",
                "token_id",
                "1234"));

        assertThat(change.withFreeText(text -> "?").set())
                .isEqualTo(Map.of(
                        "work_mem",
                        "16MB",
                        "jit",
                        "off",
                        "save",
                        "3600 1",
                        "archive_command",
                        "?",
                        "name",
                        "?",
                        "token_id",
                        "?"));
    }
}
