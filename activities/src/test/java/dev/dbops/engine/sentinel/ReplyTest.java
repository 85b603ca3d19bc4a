package dev.dbops.engine.sentinel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReplyTest {
    @Property(seed = "4", tries = 300)
    void anyTextIsOneWordAndComesBackTheSame(@ForAll String text) {
        String wellFormed = new String(text.getBytes(UTF_8), UTF_8);
        String word = Reply.quote(wellFormed);

        assertThat(word).matches("[ -~]*");
        assertThat(Reply.parse(word + "," + word).values()).containsExactly(wellFormed, wellFormed);
    }

    @Test
    void argumentsThatAnErrorEchoesAreNotShown() {
        assertThat(Reply.parse(
                                "ERROR,\"ERR unknown command 'CONFIG', with args beginning with: 'SET' 'masterauth' 'word'\"")
                        .safeError())
                .isEqualTo("ERR unknown command");
    }

    @Test
    void anErrorIsToldFromAValueThatLooksLikeOne() {
        assertThat(Reply.parse("ERROR,\"ERR no such \\\"key\\\"\"\n").error()).isEqualTo("ERR no such \"key\"");
        assertThat(Reply.parse("\"ERROR\",\"a\\nb\",7\n")).isEqualTo(new Reply(List.of("ERROR", "a\nb", "7"), null));
    }
}
