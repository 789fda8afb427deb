//go:build !purego

package kernels

import "github.com/klauspost/cpuid/v2"

// vectorTiers returns the assembly tiers that cpu can run, slowest first. Where
// it lacks an extension that one kernel wants, a narrower kernel stands in.
func vectorTiers(cpu *cpuid.CPUInfo) []*Tier {
	if !cpu.Supports(cpuid.AVX2, cpuid.FMA3, cpuid.AESNI) {
		return nil
	}
	avx2 := &Tier{
		Name:  "avx2",
		width: 32,
		sample: [...]sampleKernel{
			sampleStepAVX2, sampleAffineAVX2, sampleSigmoidAVX2, sampleInverseSquareAVX2, sampleTableAVX2,
		},
		lead:      leadAVX2,
		transpose: transposeAVX2,
		countRows: countRowsAVX2,
		measure:   measureAVX2,
		round:     roundAVX2,
		multiply:  multiplyByNibbles(splitAVX2, accumulateAVX2),
		addScaled: addScaledAVX2,
		drain:     drainAVX2,
		recur:     recurAVX2,
		mulPairs:  mulPairsAVX2,
		advance:   advanceAVX2,
		dots:      dotsAVX2,
		combine:   combineAVX2,

		likelihoodKernels: likelihoodKernels{weighAVX2, sumRowsAVX2, sumColumnsAVX2, sumPairsAVX2},
	}
	avx512 := &Tier{
		Name:  "avx512",
		width: 64,
		sample: [...]sampleKernel{
			sampleStepAVX512, sampleAffineAVX512, sampleSigmoidAVX512, sampleInverseSquareAVX512, sampleTableAVX512,
		},
		lead:      leadAVX512,
		transpose: transposeAVX512,
		countRows: countRowsAVX512,
		measure:   measureAVX2,
		round:     roundAVX2,
		multiply:  multiplyByNibbles(splitAVX512, accumulateAVX512),
		addScaled: addScaledPortable(64),
		drain:     drainAVX512,
		recur:     recurAVX512,
		mulPairs:  mulPairsAVX2,
		advance:   advanceAVX2,
		dots:      dotsAVX512,
		combine:   combineAVX512,

		likelihoodKernels: avx2.likelihoodKernels,
	}
	if !cpu.Supports(cpuid.VAES) {
		avx2.lead, avx512.lead = leadAESNI, leadAESNI
	}
	if !cpu.Supports(cpuid.GFNI, cpuid.AVX512BITALG) {
		avx512.transpose, avx512.countRows = transposeAVX2, countRowsAVX2
	}
	if !cpu.Supports(cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512DQ, cpuid.AVX512VL) {
		return []*Tier{avx2}
	}
	return []*Tier{avx2, avx512}
}

// multiplyByNibbles spreads a tile once, and then looks it up for each vector, which also fetches a quarter of the next tile.
func multiplyByNibbles(split func(*nibbleTile, *tileBytes), accumulate func(*Sums, *nibbleTile, *sumTables, *byte)) multiplyKernel {
	return func(sums []Sums, tile, next *Tile, digits []Digits, scratch *ProductScratch) {
		split(&scratch.nibbles, (*tileBytes)(tile))
		for k := range digits {
			accumulate(&sums[k], &scratch.nibbles, &digits[k].tables, &next[k%4*tileGroups/4][0])
		}
	}
}
