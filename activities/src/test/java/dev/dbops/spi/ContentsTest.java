package dev.dbops.spi;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.dbops.spi.Contents.Item;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ContentsTest {
    private static final Item SHOP = new Item("shop", "", "");
    private static final Item ORDERS = new Item("shop", "public.orders", "");
    private static final Item KEY = new Item("shop", "public.orders", "orders_pkey");

    @Provide
    Arbitrary<Contents> contents() {
        Arbitrary<String> names = Arbitraries.of("a", "b,1", "dbops-item 61,,,9", "новый\n", "*");
        Arbitrary<Item> items =
                Combinators.combine(names, names).as((database, table) -> new Item(database, table, ""));
        return Arbitraries.maps(items, Arbitraries.longs().between(0, 1_000_000))
                .ofMaxSize(8)
                .map(tables -> {
                    Map<Item, Long> all = new HashMap<>(tables);
                    tables.keySet().forEach(table -> all.put(new Item(table.database(), "", ""), 0L));
                    return new Contents(all, tables);
                });
    }

    @Property(tries = 200, seed = "1")
    void anyNamesSurviveBeingStored(@ForAll("contents") Contents contents) {
        assertThat(Contents.parse("INFO:  " + contents.format())).isEqualTo(contents);
    }

    @Property(tries = 200, seed = "1")
    void aBackupAtEitherEndOfItsTimeIsWhole(@ForAll("contents") Contents before, @ForAll("contents") Contents after) {
        assertThat(before.throughout(after).missingFrom(before)).isEmpty();
        assertThat(before.throughout(after).missingFrom(after)).isEmpty();
        assertThat(before.throughout(after).aheadOf(before)).isEmpty();
        assertThat(before.throughout(after).aheadOf(after)).isEmpty();
    }

    @Property(tries = 200, seed = "1")
    void anyMissingTableIsFound(@ForAll("contents") Contents source) {
        for (Item item : source.rows().keySet()) {
            assertThat(source.missingFrom(
                            new Contents(Maps.filterKeys(source.rows(), other -> !other.equals(item)), Map.of())))
                    .isPresent();
        }
    }

    @Test
    void aDumpThatWasCutShortLacksRowsAndIndexes() {
        assertThat(shop(1000).missingFrom(new Contents(Map.of(SHOP, 0L, ORDERS, 500L), Map.of())))
                .contains(
                        "rows in shop.public.orders (500 of at least 1000); the indexes or triggers orders_pkey of shop.public.orders");
        assertThat(shop(1).missingFrom(shop(0))).isPresent();
        assertThat(shop(50_000).missingFrom(shop(49_411))).isPresent();
        assertThat(shop(1000).missingFrom(shop(995))).isEmpty();
    }

    @Test
    void aMissingDatabaseIsNamedWithoutItsTables() {
        assertThat(shop(5).missingFrom(new Contents(Map.of(), Map.of()))).contains("the databases shop");
    }

    @Test
    void ignoredTablesTakeTheirIndexesWithThem() {
        assertThat(shop(5).without(List.of("shop.public.ord*")).rows()).containsOnlyKeys(SHOP);
        assertThat(shop(5).without(List.of("shop")).rows()).isEmpty();
        assertThat(shop(5).without(List.of("sho", "shop.public", "")).rows()).hasSize(3);
    }

    private static Contents shop(long orders) {
        return new Contents(Map.of(SHOP, 0L, ORDERS, orders, KEY, 0L), Map.of(ORDERS, orders));
    }
}
