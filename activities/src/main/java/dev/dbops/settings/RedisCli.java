package dev.dbops.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** Pipes commands to redis-cli in the member, so that no value is on a command line. */
final class RedisCli implements RedisProgram.RedisCommands {
    @Override
    public String run(Console member, String commands) {
        return member.script(
                "head -c \"$1\" | redis-cli --no-raw",
                List.of(String.valueOf(commands.getBytes(UTF_8).length)),
                commands);
    }
}
