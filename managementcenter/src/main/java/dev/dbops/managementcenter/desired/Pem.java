package dev.dbops.managementcenter.desired;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.dbops.failure.Refusal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.interfaces.ECPublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the PEM certificates and keys of a TLS Secret. Error messages never quote the Secret's content. */
final class Pem {
    private static final Pattern KEY =
            Pattern.compile("-----BEGIN (RSA |EC |)PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    private static final byte[] VERSION_ZERO = HexFormat.of().parseHex("020100");
    private static final byte[] RSA_WITHOUT_PARAMETERS = HexFormat.of().parseHex("06092a864886f70d0101010500");
    private static final byte[] EC = HexFormat.of().parseHex("06072a8648ce3d0201");
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;

    private Pem() {}

    static List<Certificate> certificates(String key, String text) {
        String problem = "has no readable PEM certificate in '" + key + "'";
        try {
            List<Certificate> found = List.copyOf(CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(text.getBytes(UTF_8))));
            if (found.isEmpty()) {
                throw new Refusal(problem);
            }
            return found;
        } catch (CertificateException e) {
            throw new Refusal(problem);
        }
    }

    /** Reads a PKCS#8, PKCS#1 or SEC1 key, and checks that it matches the certificate. */
    static PrivateKey privateKey(String text, Certificate certificate) {
        Matcher block = KEY.matcher(text);
        if (!block.find()) {
            throw new Refusal("has no unencrypted PEM private key in 'tls.key'");
        }
        String mismatch = "has a 'tls.key' that is not the key of the first certificate in 'tls.crt'";
        PublicKey publicKey = certificate.getPublicKey();
        try {
            byte[] der = Base64.getMimeDecoder().decode(block.group(2));
            byte[] pkcs8 = block.group(1).isEmpty() ? der : asPkcs8(der, publicKey);
            PrivateKey key =
                    KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            if (!arePair(key, publicKey)) {
                throw new Refusal(mismatch);
            }
            return key;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new Refusal(mismatch);
        }
    }

    /** Wraps a PKCS#1 or SEC1 key with its algorithm identifier, because the JDK reads only PKCS#8. */
    private static byte[] asPkcs8(byte[] key, PublicKey publicKey) throws GeneralSecurityException, IOException {
        byte[] algorithm = der(SEQUENCE, RSA_WITHOUT_PARAMETERS);
        if (publicKey instanceof ECPublicKey ec) {
            AlgorithmParameters curve = AlgorithmParameters.getInstance("EC");
            curve.init(ec.getParams());
            algorithm = der(SEQUENCE, EC, curve.getEncoded());
        }
        return der(SEQUENCE, VERSION_ZERO, algorithm, der(OCTET_STRING, key));
    }

    private static byte[] der(int tag, byte[]... parts) {
        byte[] content = Bytes.concat(parts);
        int length = content.length;
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.write(tag);
        if (length > 0xff) {
            value.write(0x82);
            value.write(length >> 8);
        } else if (length > 0x7f) {
            value.write(0x81);
        }
        value.write(length);
        value.writeBytes(content);
        return value.toByteArray();
    }

    private static boolean arePair(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        signature.update(publicKey.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        signature.update(publicKey.getEncoded());
        return signature.verify(signed);
    }
}
