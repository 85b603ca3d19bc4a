package dev.dbops.engine;

import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.kubernetes.Lookup;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Joins a pod template's commands, variables and ConfigMaps into one text to search. It may contain secrets. */
public final class TemplateText {
    private TemplateText() {}

    /** Returns the containers' commands, images and variables, plus the ConfigMaps of envFrom and of the volumes that match {@code counts}. */
    public static String of(ComponentState state, List<Container> containers, Predicate<Volume> counts) {
        List<String> texts = new ArrayList<>();
        for (Container container : containers) {
            texts.addAll(List.of(Containers.commandLine(container), container.getImage()));
            container.getEnv().forEach(env -> texts.add(env.getName() + "=" + env.getValue()));
        }
        Stream.concat(
                        state.podSpec().getVolumes().stream()
                                .filter(volume -> volume.getConfigMap() != null && counts.test(volume))
                                .map(volume -> volume.getConfigMap().getName()),
                        containers.stream()
                                .flatMap(container -> container.getEnvFrom().stream())
                                .filter(source -> source.getConfigMapRef() != null)
                                .map(source -> source.getConfigMapRef().getName()))
                .flatMap(name -> Lookup.find(state.api().configMaps(), state.namespace(), name).stream())
                .forEach(map -> map.getData().forEach((key, value) -> texts.add(key + "=" + value)));
        return String.join("\n", texts);
    }

    public static String withoutComments(String text) {
        return text.replaceAll("(?m)(^|\\s)#.*", "");
    }
}
