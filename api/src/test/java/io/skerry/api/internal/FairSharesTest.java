package io.skerry.api.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairSharesTest {
    private final FairShares<String> shares = new FairShares<>(64);

    @Test
    void eachOwnerGetsThreeQuartersOfWhatIsLeftAndTheLastOneTheRest() {
        assertThat(Stream.of("a", "b", "c", "d", "e").map(this::takeAll)).containsExactly(48, 12, 3, 1, 0);
    }

    @Test
    void whatIsGivenBackGoesToThoseWhoHaveLittle() {
        takeAll("a");
        takeAll("b");
        shares.giveBack("a", 8);
        assertThat(Stream.of("a", "b").map(this::takeAll)).containsExactly(0, 6);
        assertThat(shares.tryTake("c", 7)).isFalse();
        assertThat(shares.used()).isEqualTo(58);
    }

    private int takeAll(String owner) {
        int taken = 0;
        while (shares.tryTake(owner, 1)) {
            taken++;
        }
        return taken;
    }
}
