package dev.dbops.kubernetes;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.TlsVersion;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.net.http.HttpClient;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/**
 * Offers the API server the JDK's own ciphers, with ChaCha20 first. Without the optimising compiler, which the worker does without,
 * Java's AES-GCM takes a third of a busy worker's time.
 */
final class CheapCiphers extends JdkHttpClientFactory {
    private final Config config;

    CheapCiphers(Config config) {
        this.config = config;
    }

    @Override
    protected void additionalConfig(HttpClient.Builder builder) {
        try {
            SSLParameters tls = SSLContext.getDefault().getDefaultSSLParameters();
            tls.setCipherSuites(Stream.of(tls.getCipherSuites())
                    .sorted(Comparator.comparing(suite -> !suite.contains("CHACHA20")))
                    .toArray(String[]::new));
            tls.setProtocols(
                    Stream.of(config.getTlsVersions()).map(TlsVersion::javaName).toArray(String[]::new));
            builder.sslParameters(tls);
        } catch (NoSuchAlgorithmException noTls) {
            throw new IllegalStateException(noTls);
        }
    }
}
