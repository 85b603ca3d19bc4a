package dev.dbops.managementcenter.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.dbops.attempt.Faults;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RejectionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            422 | patch: Invalid value: "{-Dp=hunter2}": strict decoding error: unknown field "spec.kee" | unknown field "spec.kee"
            400 | admission webhook "policy.example" denied the request: JAVA_OPTS has -Dp=hunter2       | "policy.example" denied
            403 | pods "hunter2" is forbidden: exceeded quota: small, requested: pods=1, limited: pods=0 | limited: pods=0
            403 | hunter2: User "system:a:b" cannot patch resource "secrets" in API group ""             | cannot patch resource "secrets"
            409 | something new about hunter2                                                            | HTTP 409
            """)
    void onlyKnownPhrasesOfAnAnswerAreKept(int code, String answer, String kept) {
        KubernetesClientException reworded =
                reworded(new StatusBuilder().withCode(code).withMessage(answer));

        assertThat(reworded.getCode()).isEqualTo(code);
        assertThat(Faults.describe(reworded)).contains(kept).doesNotContain("hunter2");
        assertThat(reworded).hasNoCause().hasMessageNotContaining("hunter2");
    }

    @Test
    void invalidFieldIsNamedWithItsChoicesAndWithoutItsValue() {
        String cause = "Unsupported value: \"hunter2\": supported values: \"Equal\", \"Exists\"";
        StatusBuilder status = new StatusBuilder()
                .withCode(422)
                .withMessage(cause)
                .withNewDetails()
                .addNewCause("spec.tolerations[0].operator", cause, "FieldValueNotSupported")
                .endDetails();

        assertThat(Faults.describe(reworded(status)))
                .endsWith("spec.tolerations[0].operator: is not supported (supported values: \"Equal\", \"Exists\")")
                .doesNotContain("hunter2");
    }

    private static KubernetesClientException reworded(StatusBuilder status) {
        return catchThrowableOfType(
                KubernetesClientException.class,
                () -> Rejections.reworded(Kind.StatefulSet, () -> {
                    throw new KubernetesClientException(status.build());
                }));
    }
}
