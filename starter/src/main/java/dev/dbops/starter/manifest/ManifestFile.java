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
import java.util.stream.Stream;

/** The name and text of one manifest file, which may hold several documents. */
record ManifestFile(String name, String text) {
    static final int MAX_BYTES = 4 * 1024 * 1024;

    /** Expands one -f argument into paths: a file, "-" for standard input, or a folder's YAML and JSON files in order of name. */
    static List<String> list(String source) {
        try {
            if (source.equals("-") || !Files.isDirectory(Path.of(source))) {
                return List.of(source);
            }
            try (Stream<Path> entries = Files.list(Path.of(source))) {
                return entries.filter(path -> path.getFileName().toString().matches("(?i)[^.].*\\.(ya?ml|json)"))
                        .filter(path -> !Files.isDirectory(path))
                        .sorted()
                        .map(Path::toString)
                        .toList();
            }
        } catch (IOException | InvalidPathException e) {
            throw unreadable(source, e);
        }
    }

    static ManifestFile read(String path, InputStream standardInput) {
        boolean piped = path.equals("-");
        try (InputStream file = piped ? null : Files.newInputStream(Path.of(path))) {
            return decode(title(path), file == null ? standardInput : file);
        } catch (IOException e) {
            throw unreadable(title(path), e);
        }
    }

    static String title(String source) {
        return source.equals("-") ? "standard input" : source;
    }

    private static Refusal unreadable(String name, Exception cause) {
        if (cause instanceof NoSuchFileException) {
            return new Refusal(name + ": no such file or folder");
        } else if (cause instanceof AccessDeniedException) {
            return new Refusal(name + ": permission denied");
        }
        return new Refusal(name + ": cannot be read: " + cause.getMessage());
    }

    /** Returns the file's documents. A List, as {@code kubectl get -o yaml} prints one, is replaced by its items. */
    List<Field> documents() {
        List<Field> documents = new ArrayList<>();
        List<Value> roots = DocumentParser.parse(name, text);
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
        if (documents.size() > DocumentParser.MAX_DOCUMENTS) {
            throw new Refusal(name + ": the file is beyond the limit of 1,000 documents");
        }
        return documents;
    }

    private static ManifestFile decode(String name, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new Refusal(name + ": the file is beyond the limit of 4 MiB");
        }
        // Windows PowerShell writes redirected output as UTF-16, with a byte-order mark.
        boolean wide = bytes.length >= 2 && (bytes[0] & bytes[1] & 0xFE) == 0xFE;
        try {
            String text = (wide ? UTF_16 : UTF_8)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            // Files that were joined with cat can have a byte-order mark on any line.
            return new ManifestFile(name, text.replaceAll("(?m)^\uFEFF", ""));
        } catch (CharacterCodingException e) {
            throw new Refusal(name + ": not UTF-8 text; save it as UTF-8");
        }
    }
}
