package io.skerry.server.hash;

import static io.skerry.server.hash.ScalarMd5.SINES;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The same function with one body in each lane of a vector. MD5 is one chain of dependent steps, so all lanes together
 * take little longer than one body alone. Arrays hold a word of each lane, and then the next word of each.
 */
final class VectorMd5 {
    private static final VectorSpecies<Integer> SPECIES = IntVector.SPECIES_PREFERRED.length() >= 8
            ? IntVector.SPECIES_256
            : IntVector.SPECIES_128;
    static final int LANES = SPECIES.length();

    private static final int[] ROTATIONS = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};

    private VectorMd5() {}

    /** The rounds are written out, because a vector that crosses a call which is not inlined is boxed. */
    static void compress(int[] states, int[] words, int block) {
        int at = block * ScalarMd5.BLOCK_WORDS * LANES;
        IntVector a = IntVector.fromArray(SPECIES, states, 0);
        IntVector b = IntVector.fromArray(SPECIES, states, LANES);
        IntVector c = IntVector.fromArray(SPECIES, states, 2 * LANES);
        IntVector d = IntVector.fromArray(SPECIES, states, 3 * LANES);
        for (int i = 0; i < 16; i++) {
            IntVector sum = IntVector.fromArray(SPECIES, words, at + i * LANES).add(SINES[i]).add(a)
                    .add(c.lanewise(XOR, d).and(b).lanewise(XOR, d));
            a = d;
            d = c;
            c = b;
            b = b.add(sum.lanewise(ROL, ROTATIONS[i & 3]));
        }
        for (int i = 16; i < 32; i++) {
            IntVector sum = IntVector.fromArray(SPECIES, words, at + ((5 * i + 1) & 15) * LANES).add(SINES[i]).add(a)
                    .add(c.and(d.not())).add(b.and(d));
            a = d;
            d = c;
            c = b;
            b = b.add(sum.lanewise(ROL, ROTATIONS[4 + (i & 3)]));
        }
        for (int i = 32; i < 48; i++) {
            IntVector sum = IntVector.fromArray(SPECIES, words, at + ((3 * i + 5) & 15) * LANES).add(SINES[i]).add(a)
                    .add(c.lanewise(XOR, d).lanewise(XOR, b));
            a = d;
            d = c;
            c = b;
            b = b.add(sum.lanewise(ROL, ROTATIONS[8 + (i & 3)]));
        }
        for (int i = 48; i < 64; i++) {
            IntVector sum = IntVector.fromArray(SPECIES, words, at + ((7 * i) & 15) * LANES).add(SINES[i]).add(a)
                    .add(d.not().or(b).lanewise(XOR, c));
            a = d;
            d = c;
            c = b;
            b = b.add(sum.lanewise(ROL, ROTATIONS[12 + (i & 3)]));
        }
        a.add(IntVector.fromArray(SPECIES, states, 0)).intoArray(states, 0);
        b.add(IntVector.fromArray(SPECIES, states, LANES)).intoArray(states, LANES);
        c.add(IntVector.fromArray(SPECIES, states, 2 * LANES)).intoArray(states, 2 * LANES);
        d.add(IntVector.fromArray(SPECIES, states, 3 * LANES)).intoArray(states, 3 * LANES);
    }
}
