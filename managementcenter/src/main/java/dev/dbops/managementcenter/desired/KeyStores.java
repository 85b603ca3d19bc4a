package dev.dbops.managementcenter.desired;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Optional;

/**
 * The trust store for one Hazelcast cluster and, for mutual TLS, the key store.
 *
 * <p>A JKS file differs each time it is written, so an existing file is reused if possible. The store's password is derived from
 * the certificates and protects the file's integrity, so a file that opens with the current password is up to date and intact.
 */
final class KeyStores {
    private final String password;
    private final List<Certificate> trusted;
    private final Optional<Identity> identity;

    KeyStores(String password, List<Certificate> trusted, Optional<Identity> identity) {
        this.password = password;
        this.trusted = trusted;
        this.identity = identity;
    }

    String password() {
        return password;
    }

    boolean hasIdentity() {
        return identity.isPresent();
    }

    byte[] trustStore(byte[] present) {
        return keepOrWrite(present, store -> {
            for (int i = 0; i < trusted.size(); i++) {
                store.setCertificateEntry("trusted-" + i, trusted.get(i));
            }
        });
    }

    byte[] keyStore(byte[] present) {
        Identity own = identity.orElseThrow();
        Certificate[] chain = own.chain().toArray(Certificate[]::new);
        return keepOrWrite(present, store -> store.setKeyEntry("hazelcast", own.key(), password.toCharArray(), chain));
    }

    private byte[] keepOrWrite(byte[] present, Filler filler) {
        if (opens(present)) {
            return present;
        }
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            filler.fill(store);
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            store.store(file, password.toCharArray());
            return file.toByteArray();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("could not write a key store", e);
        }
    }

    private boolean opens(byte[] file) {
        try {
            KeyStore.getInstance("JKS").load(new ByteArrayInputStream(file), password.toCharArray());
            return true;
        } catch (GeneralSecurityException | IOException e) {
            return false;
        }
    }

    record Identity(PrivateKey key, List<Certificate> chain) {}

    private interface Filler {
        void fill(KeyStore store) throws GeneralSecurityException;
    }
}
