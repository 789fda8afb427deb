package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
)

// Eigenspace is the window of A/n taken for the linear eigenspace.
type Eigenspace struct {
	Vectors *mat.Dense // n×d, orthonormal columns
	Values  []float64  // of the columns
	Top     float64    // λ₀
}

// Mean returns the mean eigenvalue, which estimates λ₁.
func (s Eigenspace) Mean() float64 { return floats.Sum(s.Values) / float64(len(s.Values)) }

// GapMayBeChance reports whether sampling alone could open the window's gap among the copies of one eigenvalue.
func (w *Window) GapMayBeChance() bool { return w.Gap < 5*w.splitting() }

// splitting returns the scale of the gaps into which sampling n points splits an
// eigenvalue of the operator: |λ| times the standard deviation of the mean of φₐφᵦ.
func (s Eigenspace) splitting() float64 {
	n, d := s.Vectors.Dims()
	var fourth float64
	for i := range n {
		square := floats.Dot(s.Vectors.RawRowView(i), s.Vectors.RawRowView(i))
		fourth += square * square
	}
	return math.Abs(s.Mean()) * math.Sqrt(fourth/float64(d*(d+2)))
}

// noise returns about the variance of a node's share of edges, and of an entry of
// √n·V: what the two eigenspaces leave unexplained of an edge, averaged over n.
func (s Eigenspace) noise(density float64) (share, entry float64) {
	n, d := s.Vectors.Dims()
	square := s.Mean() * s.Mean()
	share = max(density-s.Top*s.Top-float64(d)*square, density*(1-density)/20, 1e-24) / float64(n)
	return share, share / max(share, square)
}

// unmixer takes out of rows and degrees the noise that all nodes share.
//
// The operator's top and linear eigenfunctions, φ₀ and φ, are not quite
// orthonormal over n sampled points. To first order in 1/√n that has three
// effects, and each can be read from the data:
//
//   - √n·V is φ whitened. The spread of the window's eigenvalues undoes that.
//   - √n·V is shifted by −c·φ₀, with c = mean(φ₀φ)/(1 − λ₁/λ₀).
//   - A node's share of edges is tilted by λ₁·φ·m, with m = mean(φ).
//
// The mean row is m − c·mean(φ₀), and gives the best linear prediction of c and
// m. The degree stands in for φ₀.
type unmixer struct {
	vectors            *mat.Dense
	degrees            []int32
	scale, shift, tilt []float64
	perDegree          float64 // 1/(n − 1)
}

func newUnmixer(ctx context.Context, threads int, space Eigenspace, degrees []int32) (*unmixer, error) {
	n, d := space.Vectors.Dims()
	sums, err := sumRows(ctx, threads, n, d+4, func(sum []float64, lo, hi int) {
		var first, second, rowFirst, rowSecond float64
		for i := lo; i < hi; i++ {
			k, square := float64(degrees[i]), 0.0
			for a, v := range space.Vectors.RawRowView(i) {
				sum[a] += v
				square += v * v
			}
			first, second, rowFirst, rowSecond = first+k, second+k*k, rowFirst+square*k, rowSecond+square*k*k
		}
		copy(sum[d:], []float64{first, second, rowFirst, rowSecond})
	})
	if err != nil {
		return nil, err
	}

	// In units of 1/n, m has variance 1, mean(φ₀φ) has variance s, and their covariance is rho.
	linear, root, rms := space.Mean(), math.Sqrt(float64(n)), math.Sqrt(sums[d+1]/float64(n))
	e, rho, s := sums[d]/float64(n)/rms, sums[d+2]/float64(d)/rms, sums[d+3]/float64(d)/(rms*rms)
	q := 1 - linear/space.Top
	gain := (q*rho - e*s) / (q*q - 2*q*e*rho + e*e*s)
	oneSign := floats.Min(space.Values)*floats.Max(space.Values) > 0

	u := &unmixer{
		vectors: space.Vectors, degrees: degrees, perDegree: 1 / float64(n-1),
		scale: make([]float64, d), shift: make([]float64, d), tilt: make([]float64, d),
	}
	for a, value := range space.Values {
		u.scale[a] = root
		if oneSign && math.Abs(gain) < root { // else the window is noise, and there is nothing to undo
			meanRow, stretch := sums[a]/root, math.Sqrt(value/linear)
			u.scale[a], u.shift[a], u.tilt[a] = root*stretch, gain*meanRow*stretch/rms, linear*(1+e*gain)*meanRow
		}
	}
	return u, nil
}

// node sets row to the estimate of φ at node i. It returns the row's length and
// the node's share of edges, without the tilt.
func (u *unmixer) node(row []float64, i int) (length, share float64) {
	k := float64(u.degrees[i])
	for a, v := range u.vectors.RawRowView(i) {
		row[a] = v*u.scale[a] + k*u.shift[a]
	}
	return math.Sqrt(model.Dot(row, row)), k*u.perDegree - model.Dot(row, u.tilt)
}
