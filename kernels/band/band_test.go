package band

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// random has entries of 1 at that density. The entries past its last row must not be read.
func random(n, width int, density float64, seed uint64) *mat.SymBandDense {
	rng, data := rand.New(rand.NewPCG(seed, 0)), make([]float64, n*(width+1))
	for k := range data {
		if row := k / (width + 1); row+k%(width+1) >= n {
			data[k] = 1e300
		} else if rng.Float64() < density {
			data[k] = 1
		}
	}
	return mat.NewSymBandDense(n, width, data)
}

func TestEigenvaluesStay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.SampledFrom([]int{1, 2, 5, 32, 64}).Draw(t, "width")
		n := width + rapid.IntRange(1, 100).Draw(t, "more")
		b := random(n, width, rapid.SampledFrom([]float64{0, 0.02, 0.5, 1}).Draw(t, "density"), rapid.Uint64().Draw(t, "seed"))
		var forms [2][]float64
		for k, threads := range []int{1, 5} {
			forms[k] = make([]float64, 2*n)
			if err := Tridiagonalize(t.Context(), b.RawSymBand(), forms[k][:n], forms[k][n:], threads); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(forms[0], forms[1]) {
			t.Fatal("the threads changed the result")
		}
		var want mat.EigenSym
		got := forms[0][:n]
		if !want.Factorize(b, false) || !(gonum.Implementation{}).Dsterf(n, got, forms[0][n:]) || !floats.EqualApprox(got, want.Values(nil), 1e-11) {
			t.Fatalf("got %v, want %v", got, want.Values(nil))
		}
	})
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Tridiagonalize(ctx, random(50, 4, 0.5, 1).RawSymBand(), make([]float64, 50), make([]float64, 50), 2); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func BenchmarkTridiagonalize(b *testing.B) {
	for _, c := range [][2]int{{2000, 32}, {4000, 32}, {4000, 64}, {4000, 96}} {
		b.Run(fmt.Sprintf("n=%d/width=%d", c[0], c[1]), func(b *testing.B) {
			band, d, e := random(c[0], c[1], 0.5, 1).RawSymBand(), make([]float64, c[0]), make([]float64, c[0])
			for b.Loop() {
				_ = Tridiagonalize(b.Context(), band, d, e, runtime.GOMAXPROCS(0))
			}
		})
	}
}
