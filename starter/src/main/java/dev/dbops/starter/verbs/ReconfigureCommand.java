package dev.dbops.starter.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.Policy;
import dev.dbops.reconfigure.ReconfigureRequest;
import dev.dbops.reconfigure.SecretField;
import dev.dbops.starter.command.OperationCommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Changes settings, verifies them on every member, and rolls back if that fails.",
        footer = {
            "",
            "Examples:",
            "  dbops reconfigure pg --set work_mem=16MB",
            "  dbops reconfigure app --file app.yaml --set server.threads=8 --dry-run"
        })
public final class ReconfigureCommand extends OperationCommand {
    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description =
                    "Sets a value. Omit the quotes that the file needs. Repeatable, also for a key that takes several lines.")
    private List<String> set = new ArrayList<>();

    @Option(names = "--unset", paramLabel = "KEY", description = "Removes a setting. Repeatable.")
    private List<String> unset = new ArrayList<>();

    @Option(
            names = "--set-from-secret",
            paramLabel = "KEY=SECRET/FIELD",
            description =
                    "Sets a value from a Secret. Needs --accept exposes-secret if the file is in a ConfigMap. Repeatable.")
    private List<String> setFromSecret = new ArrayList<>();

    @Option(
            names = "--file",
            paramLabel = "NAME",
            description =
                    "The file to change: NAME, CONFIGMAP/NAME or SECRET/NAME (default: the database's main file, or the only one).")
    private @Nullable String file;

    @Option(
            names = "--from-file",
            paramLabel = "NAME=PATH",
            description = "Replaces the whole file NAME with the local file PATH. Repeatable.")
    private List<String> fromFile = new ArrayList<>();

    @Option(
            names = "--policy",
            paramLabel = "POLICY",
            description =
                    "How to apply the change (default: chosen from the keys): reload, rolling (restart members in turn),"
                            + " parallel (restart all at once, an outage) or auto (the server rereads the file itself).")
    private @Nullable Policy policy;

    @Override
    protected OperationRequest request(Target target, Options options) {
        List<FileChange> changes = new ArrayList<>();
        Map<String, String> replaced = pairs("--from-file NAME=PATH", fromFile);
        replaced.forEach((name, path) -> changes.add(in(name, FileChange.replacing("file", read(path)))));
        Map<String, SecretField> secrets = new LinkedHashMap<>();
        pairs("--set-from-secret KEY=SECRET/FIELD", setFromSecret)
                .forEach((key, source) -> secrets.put(key, secretField(source)));
        List<Map<String, String>> groups = groups("--set KEY=VALUE", set);
        FileChange settings = new FileChange(null, null, null, groups.get(0), unset, secrets, null);
        if (!settings.keys().isEmpty()) {
            String name = file == null && replaced.size() == 1
                    ? replaced.keySet().iterator().next()
                    : file;
            Stream.concat(Stream.of(settings), groups.stream().skip(1).map(FileChange::setting))
                    .forEach(change -> changes.add(name == null ? change : in(name, change)));
        } else if (file != null && !replaced.containsKey(file)) {
            throw new Refusal("--file only chooses the file to change; add --set, --unset or --set-from-secret");
        }
        return new ReconfigureRequest(target, options, changes, policy, null);
    }

    private static FileChange in(String name, FileChange change) {
        int slash = name.indexOf('/');
        return change.in(slash < 0 ? null : name.substring(0, slash), name.substring(slash + 1));
    }

    private static Map<String, String> pairs(String form, List<String> arguments) {
        List<Map<String, String>> groups = groups(form, arguments);
        if (groups.size() > 1) {
            throw new Refusal(groups.get(1).keySet().iterator().next() + " is named more than once");
        }
        return groups.get(0);
    }

    /**
     * Parses KEY=VALUE arguments into maps. A repeated key starts a new map instead of being refused, because only the worker knows
     * which keys a configuration file may repeat. Errors do not quote a malformed argument, which may be a password.
     */
    private static List<Map<String, String>> groups(String form, List<String> arguments) {
        List<Map<String, String>> groups = new ArrayList<>(List.of(new LinkedHashMap<>()));
        for (String argument : arguments) {
            int equals = argument.indexOf('=');
            if (equals <= 0) {
                throw new Refusal("an argument has no '=', or nothing before it; write it as " + form);
            }
            String key = argument.substring(0, equals).strip();
            if (argument.contains("\uFFFD")) {
                throw new Refusal(key + " has characters that your shell's locale cannot encode; set LC_ALL=C.UTF-8");
            }
            if (groups.get(groups.size() - 1).containsKey(key)) {
                groups.add(new LinkedHashMap<>());
            }
            groups.get(groups.size() - 1).put(key, argument.substring(equals + 1));
        }
        return groups;
    }

    private static SecretField secretField(String source) {
        String[] parts = source.split("/", -1);
        if (parts.length != 2) {
            throw new Refusal(
                    "a Secret's name and field must be separated by one '/'; write it as --set-from-secret KEY=SECRET/FIELD");
        }
        return new SecretField(parts[0], parts[1]);
    }

    private static String read(String path) {
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            byte[] bytes = in.readNBytes(ReconfigureRequest.MAX_BYTES + 1);
            if (bytes.length > ReconfigureRequest.MAX_BYTES) {
                throw new Refusal(path + " is too large: a request may hold at most 256 KiB");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            if (text.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            return text;
        } catch (CharacterCodingException notText) {
            throw new Refusal(path + " is not UTF-8 text; save it as UTF-8");
        } catch (IOException | InvalidPathException unreadable) {
            throw new Refusal("cannot read " + path + "; --from-file takes NAME=PATH, with the path of a local file");
        }
    }
}
