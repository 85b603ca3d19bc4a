package dev.dbops.engine.sentinel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Survey;
import dev.dbops.engine.NextPod;
import dev.dbops.kubernetes.Digests;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

/** A server that runs with appendonly on /data, in pods that start it in the ways that people do. */
class NextStartTest {
    private static final String POD = """
            containers:
              - name: redis
                image: redis:7
                env:
                  - {name: PASSWORD, valueFrom: {secretKeyRef: {name: login, key: password}}}
                volumeMounts:
                  - {name: data, mountPath: /data}
                  - {name: settings, mountPath: /settings}
                  - {name: scratch, mountPath: /etc/own}
            volumes:
              - {name: settings, configMap: {name: settings}}
              - {name: scratch, emptyDir: {}}
            """;

    private final PodSpec template = spec();
    private final Map<String, String> stored = new HashMap<>(Map.of("redis.conf", "dir /data\nappendonly yes\n"));
    private final Map<String, String> inPod = new HashMap<>();
    private final Map<String, String> running = new HashMap<>(Defaults.KNOWN);
    private final List<String> users = new ArrayList<>(List.of("user default on nopass ~* &* +@all"));
    private String info = "config_file:/settings/redis.conf\n";

    NextStartTest() {
        running.putAll(Map.of("dir", "/data", "appendonly", "yes", "timeout", "0"));
        starts(
                "[ $p ] || follow=\"--replicaof $p 6379\"\nexec redis-server /settings/redis.conf --replica-announce-ip \"$(hostname)\" $follow");
    }

    @Test
    void aServerThatRunsAsItsFileSaysMeetsNothing() {
        assertUnchanged();
    }

    @Test
    void appendonlyTurnedOffAtRunTimeWouldLoadAnOldFile() {
        set("appendonly", "no");

        assertThat(next().unloaded().orElseThrow()).contains("would start with appendonly yes");
    }

    @Test
    void aDeployThatTurnsAppendonlyOnIsSeenBeforeTheKubeletDeliversIt() {
        running.put("appendonly", "no");
        inPod.put("/settings/redis.conf", "dir /data\nappendonly no\n");

        assertThat(next().unloaded()).isPresent();
    }

    @Test
    void appendonlyTurnedOnAtRunTimeNeedsASnapshotAtShutdown() {
        stored.put("redis.conf", "dir /data\n");
        assertThat(next().unloaded()).isEmpty();

        set("save", "");
        assertThat(next().unloaded().orElseThrow()).contains("would start with appendonly no");
    }

    @Test
    void maxmemoryRaisedAtRunTimeWouldEvictOrRefuseWrites() {
        stored.merge("redis.conf", "maxmemory 1mb\n", String::concat);
        set("maxmemory", "9000000");
        assertThat(refusals()).singleElement().asString().startsWith("blocks-writes");

        stored.merge("redis.conf", "maxmemory-policy allkeys-lru\n", String::concat);
        assertThat(refusals())
                .singleElement()
                .asString()
                .startsWith("data-loss")
                .contains("1048576", "evicted");

        set("maxmemory", "1048576");
        set("maxmemory-policy", "allkeys-lru");
        assertUnchanged();
    }

    @Test
    void anotherDirectoryFileNameMountOrNumberOfDatabasesIsALoss() {
        stored.put("redis.conf", "dir /data/new/\nappendonly yes\n");
        assertThat(next().unloaded().orElseThrow()).contains("/data/new");

        stored.put("redis.conf", "dir /data/\nappendonly yes\nappenddirname logs\ndatabases 2\n");
        assertThat(next().unloaded().orElseThrow()).contains("another appenddirname");
        assertThat(refusals()).singleElement().asString().contains("data-loss", "database 3");

        stored.put("redis.conf", "dir /data\nappendonly yes\n");
        template.getContainers().get(0).getVolumeMounts().get(0).setSubPath("redis");
        assertThat(next().unloaded()).isPresent();
    }

    @Test
    void droppedSettingsAreNamedWithHarmlessValuesOnly() {
        stored.merge("redis.conf", "timeout 5\nmasterauth 1234\nproc-title-template one\n", String::concat);
        set("timeout", "60");
        set("masterauth", "5678");
        set("proc-title-template", "two");
        set("maxmemory-policy", "volatile-ttl");

        assertThat(next().describeChanges())
                .isEqualTo("masterauth, maxmemory-policy from 'volatile-ttl' to 'noeviction', proc-title-template,"
                        + " timeout from '60' to '5'");
        assertThat(refusals()).isEmpty();
    }

    @Test
    void includesAndFlagsCountInTheirOrder() {
        stored.put("redis.conf", "dir /data\nappendonly no\ninclude /settings/more-*.conf\nsave 1 2\n");
        stored.put("more-a.conf", "appendonly yes\ntimeout 7\n");
        starts("redis-server /settings/redis.conf --timeout 9 --save 3 4");

        assertThat(next().changed()).isEqualTo(Map.of("timeout", "9", "save", "1 2 3 4"));
    }

    @Test
    void aFlagThatAScriptMayNotApplyCountsOnlyAfterAConfigSet() {
        starts(
                "[ -z \"$CACHE\" ] || flags=\"--appendonly no --save ''\"\nexec redis-server /settings/redis.conf $flags");
        assertUnchanged();

        set("timeout", "0");
        assertThat(next().changed()).isEqualTo(Map.of("appendonly", "no", "save", ""));
    }

    @Test
    void aCopyThatAnArrayOfFlagsIncludesIsJudgedByItsOriginal() {
        info = "cmdstat_config|set:calls=1\n";
        password("word");
        stored.put("start.sh", """
                [[ -f $PASSWORD_FILE ]] && export PASSWORD="$(< "${PASSWORD_FILE}")"
                if [[ -f /settings/redis.conf ]];then
                    cp /settings/redis.conf /etc/own/redis.conf
                fi
                ARGS=("--port" "${PORT}")
                ARGS+=("--requirepass" "${PASSWORD}")
                ARGS+=("--include" "/etc/own/redis.conf")
                exec redis-server "${ARGS[@]}"
                """);
        starts("/settings/start.sh");
        inPod.put("/etc/own/redis.conf", stored.get("redis.conf"));
        assertUnchanged();

        stored.put("redis.conf", "dir /data\nappendonly yes\ntimeout 3\n");
        assertThat(next().changed()).isEqualTo(Map.of("timeout", "3"));
    }

    @Test
    void aCopyThatAScriptFillsInKeepsThoseValuesAndLosesWhatWasRewritten() {
        password("word");
        stored.merge("redis.conf", "requirepass replace-default-auth\n", String::concat);
        starts("""
                CONF=/data/conf/redis.conf
                cp /settings/redis.conf "${CONF}"
                echo "timeout $SECONDS" >> ${CONF}
                sed -i "s/replace-default-auth/${AUTH}/" "${CONF}"
                exec redis-server /data/conf/redis.conf
                """);
        set("timeout", "8");
        String copy = "dir /data\nappendonly yes\nrequirepass word\ntimeout 8\n";
        inPod.put("/data/conf/redis.conf", copy);
        assertUnchanged();

        set("appendonly", "no");
        inPod.put("/data/conf/redis.conf", copy.replace("yes", "no") + "# Generated by CONFIG REWRITE\n");
        assertThat(next().changed()).isEqualTo(Map.of("appendonly", "yes"));
    }

    @Test
    void aCopyThatIsMadeOnlyOnceIsWhatCounts() {
        starts("[ -f /data/redis.conf ] || cp /settings/redis.conf /data/redis.conf; redis-server /data/redis.conf");
        set("appendonly", "no");
        inPod.put("/data/redis.conf", "dir /data\n# Generated by CONFIG REWRITE\nappendonly no\n");

        assertUnchanged();
    }

    @Test
    void theOfficialImageWithNoArgumentsHasTheDefaultsAndAnotherImagesScriptMayAddAnything() {
        template.getContainers().get(0).setCommand(List.of());
        info = "";
        assertThat(next().changed()).isEqualTo(Map.of("appendonly", "no"));
        assertThat(next().unloaded()).isEmpty();

        template.getContainers().get(0).setImage("bitnami/redis:7");
        info = "config_file:/opt/redis.conf\n";
        inPod.put("/opt/redis.conf", "dir /var/lib/redis\n");
        assertUnchanged();

        template.getContainers().get(0).setArgs(List.of("redis-server"));
        assertUnchanged();
    }

    @Test
    void aUserOrAPasswordThatOnlyTheRunningServerHasIsALostLogin() {
        info += "cmdstat_acl|setuser:calls=2\n";
        users.add("user app on #" + Digests.sha256("one") + " ~* +@all");
        assertThat(refusals())
                .singleElement()
                .asString()
                .startsWith("not-replicated")
                .contains("app");

        stored.merge("redis.conf", "user app on >two ~* +@all\n", String::concat);
        assertThat(refusals()).hasSize(1);

        stored.merge("redis.conf", "user app on >two >one ~* +@all\n", String::concat);
        assertUnchanged();

        starts("redis-server /settings/redis.conf --requirepass \"$PASSWORD\"");
        password("former");
        assertThat(refusals()).singleElement().asString().contains("default").doesNotContain("former", "rotated");
    }

    @Test
    void aLoginThatAReplicaLacksOrAProbeThatIsForbiddenRefuses() {
        NextStart replica = next("role:slave\nslave_priority:1\n", "");
        users.add("user reports on nopass");
        NextStart primary = next("", "ERROR,\"NOPERM no permissions to access the 'private' key\"");

        Survey survey = new RedisSurvey(List.of(primary, replica)).survey(primary.now(), Map.of(), 2);

        assertThat(survey.hazards()).allMatch(Hazard::refuses);
        assertThat(survey.hazards()).extracting(Hazard::code).containsExactly("not-replicated", "unchecked");
        assertThat(survey.hazards().toString()).contains("reports", "NOPERM").doesNotContain("private");
    }

    @Test
    void aUserThatMayDoLessOnAReplicaRefuses() {
        users.add("user app on nopass ~* -@all +@read");
        NextStart narrow = next("role:slave\nslave_priority:1\n", "");
        users.set(1, "user app on nopass ~* +@all");
        NextStart wide = next("role:slave\nslave_priority:1\n", "");
        users.set(1, "user app on nopass ~app:* -@all +@read +@write");
        NextStart primary = next();

        assertThat(new RedisSurvey(List.of(primary, wide))
                        .survey(primary.now(), Map.of(), 2)
                        .hazards())
                .isEmpty();
        assertThat(new RedisSurvey(List.of(primary, narrow))
                        .survey(primary.now(), Map.of(), 2)
                        .hazards())
                .singleElement()
                .matches(Hazard::refuses)
                .extracting(Hazard::message)
                .asString()
                .endsWith("a replica does not: app");
    }

    @Test
    void aReplicaThatCouldNotWriteIsNotPromotedAndAWritableOneIsNotRebuilt() {
        running.putAll(Map.of("min-replicas-max-lag", "10", "min-replicas-to-write", "2", "replica-read-only", "yes"));
        assertThat(new RedisSurvey(List.of(next("role:slave\nslave_priority:1\n", ""))).ofReplicas(3))
                .isEmpty();

        running.putAll(Map.of("min-replicas-to-write", "3", "replica-read-only", "no"));
        assertThat(new RedisSurvey(List.of(next("role:slave\nslave_priority:1\n", ""))).ofReplicas(3))
                .extracting(found -> found.event() + " " + found.hazard().code())
                .containsExactly("PROMOTION blocks-writes", "DISCARD data-loss");
    }

    @Test
    void aFileThatChangedWhileItWasStoppedIsJudgedByTheStopsRecord() {
        assertThat(ColdStart.of(pod(), "redis").after(stopped("1"))).isEmpty();
        assertThat(ColdStart.of(pod(), "redis").after(stopped("0")).toString())
                .contains("data-loss", "would not load its snapshot");
    }

    @Test
    void onlyASentinelsFileOnAClaimRemembersThePrimary() {
        starts("awk '/^sentinel monitor/ {print $4}' /data/sentinel.conf");
        assertThat(ColdStart.of(pod(), "redis").remembersPrimary()).isTrue();

        starts("master_in_persisted_conf=\"$(awk '/monitor/ {print $4}' /etc/own/sentinel.conf)\"");
        assertThat(ColdStart.of(pod(), "redis").remembersPrimary()).isFalse();
    }

    @Property(seed = "7", tries = 300)
    void anyScriptAndFileCanBeJudged(
            @ForAll
                    @Chars({'$', '{', '}', '(', ')', '"', '\'', '\\', ' ', '\n', '-', '=', '/', '*', 'a', '@', '['})
                    @StringLength(max = 30)
                    String text) {
        starts("a=" + text + "\nredis-server /settings/redis.conf $a --" + text);
        stored.put("redis.conf", "dir /data\nappendonly yes\ninclude " + text);

        assertThat(next().changed()).doesNotContainKey("appendonly");
    }

    private static StopRecord stopped(String appendonly) {
        DataPosition position =
                new DataPosition("r-0", "", Map.of("role", "master", "keys", "9", "aof_enabled", appendonly));
        return new StopRecord("stop", Instant.EPOCH, "r-0", List.of(), false, List.of(position));
    }

    private void assertUnchanged() {
        assertThat(next().changed()).isEmpty();
        assertThat(next().unloaded()).isEmpty();
        assertThat(next().lostLogins()).isEmpty();
    }

    private List<String> refusals() {
        return new RedisSurvey(List.of(next()))
                .atNextStart(3).stream()
                        .map(Survey.MemberHazard::hazard)
                        .filter(Hazard::refuses)
                        .map(Hazard::explain)
                        .toList();
    }

    private void starts(String script) {
        template.getContainers().get(0).setCommand(List.of("sh", "-c", script));
    }

    private void set(String key, String value) {
        running.put(key, value);
        info += "cmdstat_config|set:calls=1\n";
    }

    private void password(String word) {
        running.put("requirepass", word);
        users.set(0, "user default on #" + Digests.sha256(word) + " ~* &* +@all");
    }

    private NextPod pod() {
        return new NextPod(template, source -> source.secret() ? Map.of("password", "rotated") : stored);
    }

    private NextStart next() {
        return next("", "NULL");
    }

    private NextStart next(String moreInfo, String write) {
        Pod pod = new PodBuilder()
                .withNewMetadata()
                .withName("r-0")
                .endMetadata()
                .withSpec(spec())
                .build();
        ServerDetails now = ServerDetails.parse(
                pod,
                "@info\nrole:master\nused_memory:2000000\ndb3:keys=9,expires=0\n" + info + moreInfo
                        + "aof_enabled:" + (running.get("appendonly").equals("yes") ? 1 : 0)
                        + "\nmaxmemory:" + running.get("maxmemory")
                        + "\nmaxmemory_policy:" + running.get("maxmemory-policy") + "\n@config\n"
                        + running.entrySet().stream()
                                .map(each -> Reply.quote(each.getKey()) + "," + Reply.quote(each.getValue()))
                                .collect(joining(","))
                        + "\n@users\n" + users.stream().map(Reply::quote).collect(joining(","))
                        + "\n@pwd\n/data\n@write\n" + write + "\n");
        StartFiles files = StartFiles.of(pod(), "redis", path -> Optional.ofNullable(inPod.get(path)));
        return NextStart.of(
                now,
                StartSettings.of(files, now.server().info().text("config_file"), false),
                Defaults.KNOWN,
                false,
                path -> path);
    }

    private static PodSpec spec() {
        return new KubernetesSerialization().unmarshal(POD, PodSpec.class);
    }
}
