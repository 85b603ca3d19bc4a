#!/usr/bin/env bash
# build-image.sh NAME: builds the worker's image and loads it into the lab. The base is made of this machine's Java,
# since the lab has no registry.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../../../.." && pwd)
work=$root/e2e/target/image

if [[ ! -f $work/jre.tar ]]; then
  home=${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")}
  rm -rf "$work"; mkdir -p "$work"/root/{usr/bin,tmp}
  "$home/bin/jlink" --no-header-files --no-man-pages --output "$work/root/jre" \
    --add-modules java.se,jdk.httpserver,jdk.crypto.ec,jdk.unsupported,jdk.management
  "$work/root/jre/bin/java" -Xshare:dump >/dev/null
  ln -s /jre/bin/java "$work/root/usr/bin/java"
  ldd "$home"/bin/java "$home"/lib/{server/libjvm,libzip,libnet,libnio}.so | grep -oP '(=> |^\s)\K/\S+' | grep -vF "$home" |
    sort -u | xargs cp --parents --dereference --target-directory "$work/root"
  tar -C "$work/root" -cf "$work/root.tar" .
  LAB_CACHE=$work "$root/e2e/lab" image "$work/root.tar" jre '["java"]' lab.local/jre:1
  rm -rf "$work/root" "$work/root.tar"
fi

mvn -B -q -f "$root/pom.xml" -Dquick -Dmaven.test.skip -Pimage -pl worker -am package -Djib.baseImageCache="$work/cache" \
  -Dimage.base="tar://$work/jre.tar" -Dimage.name="$1" -Dimage.goal=buildTar
"$root/e2e/lab" load "$root/worker/target/jib-image.tar"
