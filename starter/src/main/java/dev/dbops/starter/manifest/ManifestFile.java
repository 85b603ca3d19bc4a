package dev.dbops.starter.manifest;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.failure.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The text of one file, and the documents in it. */
record ManifestFile(String name, String text) {
    static final int MAX_BYTES = 4 * 1024 * 1024;

    /** Offers a file, the YAML and JSON files of a folder in the order of their names, or standard input for "-". */
    static void read(String source, InputStream standardInput, Consumer<Supplier<ManifestFile>> taker) {
        if (source.equals("-")) {
            taker.accept(() -> reading(title(source), () -> decode(title(source), standardInput)));
            return;
        }
        for (Path path : reading(source, () -> paths(Path.of(source)))) {
            taker.accept(() -> reading(path.toString(), () -> {
                try (InputStream in = Files.newInputStream(path)) {
                    return decode(path.toString(), in);
                }
            }));
        }
    }

    static String title(String source) {
        return source.equals("-") ? "standard input" : source;
    }

    private interface Read<T> {
        T get() throws IOException;
    }

    private static <T> T reading(String name, Read<T> read) {
        try {
            return read.get();
        } catch (NoSuchFileException e) {
            throw new Refusal(name + ": no such file or folder");
        } catch (AccessDeniedException e) {
            throw new Refusal(name + ": permission denied");
        } catch (IOException | InvalidPathException e) {
            throw new Refusal(name + ": cannot be read: " + e.getMessage());
        }
    }

    /** The documents, with the items of a list (as {@code kubectl get -o yaml} prints it) in place of that list. */
    List<Field> documents() {
        List<Field> documents = new ArrayList<>();
        List<Value> roots = Syntax.parse(name, text);
        for (int i = 0; i < roots.size(); i++) {
            Value value = roots.get(i);
            Field root = Field.root(name, i + 1, value);
            if (value instanceof Value.Sequence) {
                documents.addAll(root.items());
            } else if (root.get("kind").optionalText().orElse("").endsWith("List")) {
                documents.addAll(root.get("items").items());
            } else {
                documents.add(root);
            }
        }
        if (documents.size() > TreeBuilder.MAX_DOCUMENTS) {
            throw new Refusal(name + ": the file is beyond the limit of 1,000 documents");
        }
        return documents;
    }

    private static List<Path> paths(Path source) throws IOException {
        if (!Files.isDirectory(source)) {
            return List.of(source);
        }
        try (Stream<Path> entries = Files.list(source)) {
            return entries.filter(path -> path.getFileName().toString().matches("(?i)[^.].*\\.(ya?ml|json)"))
                    .filter(path -> !Files.isDirectory(path))
                    .sorted()
                    .toList();
        }
    }

    private static ManifestFile decode(String name, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new Refusal(name + ": the file is beyond the limit of 4 MiB");
        }
        // Windows PowerShell redirects into UTF-16, with a byte-order mark.
        boolean wide = bytes.length >= 2 && (bytes[0] & bytes[1] & 0xFE) == 0xFE;
        try {
            String text = (wide ? UTF_16 : UTF_8)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            // Files joined with cat keep each one's mark.
            return new ManifestFile(name, text.replaceAll("(?m)^\uFEFF", ""));
        } catch (CharacterCodingException e) {
            throw new Refusal(name + ": not UTF-8 text; save it as UTF-8");
        }
    }
}
