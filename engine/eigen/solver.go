package eigen

import (
	"context"
	"fmt"
	"math"
)

// Operator is a symmetric matrix A.
type Operator interface {
	N() int
	// MulBlock may move each x[k] by tolerance times its norm, and then sets y[k] = A·x[k].
	MulBlock(ctx context.Context, y, x [][]float64, tolerance float64) error
}

// Solution is a view of a spectrum, with its vectors.
type Solution interface {
	// View returns the current values.
	View() Ritz
	// Vectors returns orthonormal vectors for these values of the view, in increasing order.
	Vectors(ctx context.Context, indices []int) ([][]float64, error)
}

// Solver is a [Solution] that its caller improves, a step at a time, until it is good enough.
type Solver interface {
	Solution
	// Step makes one more pass, or a few. The view must not be exact.
	Step(ctx context.Context, f Focus) error
}

// Focus steers the next pass.
type Focus struct {
	Refine      []int   // the pairs to improve, the most urgent first
	Open        []int   // those that the caller waits for
	Top, Bottom int     // how many pairs matter at each end
	Until       int     // the pass by which the step must end
	Gain        float64 // the factor by which a residual must still fall, at most
}

// Ritz is a solver's view of the spectrum. An eigenvalue lies within each
// residual of its value, and values approach each end from the inside.
type Ritz struct {
	Values    []float64 // descending
	Residuals []float64 // ‖Av − λv‖
	Passes    int       // over the whole operator
	Exact     bool      // the values are all the eigenvalues

	depth int // passes since the last of the start joined, with a polynomial counted as one
}

// View implements [Solution].
func (r Ritz) View() Ritz { return r }

// Norm returns the largest |value|, which approaches ‖A‖ from below.
func (r Ritz) Norm() float64 { return max(r.Values[0], -r.Values[len(r.Values)-1]) }

// accuracy times ‖A‖ is the residual of a converged pair.
const accuracy = 1e-6

// Converged reports whether pair i has a residual of at most 10⁻⁶‖A‖.
func (r Ritz) Converged(i int) bool { return r.Exact || r.Residuals[i] <= accuracy*r.Norm() }

// Doubt is how far value i may yet move outward. At the edge of the noise its residual understates
// that: much in the early passes, and a little more after a polynomial, which narrows a pair where it is.
func (r Ritz) Doubt(i int) float64 {
	if r.Converged(i) {
		return 0
	}
	factor := 1 + 2/float64(r.depth)
	if r.depth < r.Passes {
		factor += 0.25
	}
	return factor * r.Residuals[i]
}

// Blurred reports whether pair i is still so wide a mix that it tells not even the sign of an eigenvalue.
func (r Ritz) Blurred(i int) bool { return r.Residuals[i] > math.Abs(r.Values[i]) }

// Unconverged returns the error of giving up on these pairs.
func (r Ritz) Unconverged(indices []int) error {
	e := &UnconvergedError{Passes: r.Passes}
	for _, i := range indices {
		e.Residuals = append(e.Residuals, r.Residuals[i]/r.Norm())
	}
	return e
}

// UnconvergedError reports that a solver gave up.
type UnconvergedError struct {
	Passes    int
	Residuals []float64 // of the pairs that it was asked for, relative to ‖A‖
}

func (e *UnconvergedError) Error() string {
	return fmt.Sprintf("the Krylov solver has not converged at pass %d: relative residuals %.2g; raise max-passes", e.Passes, e.Residuals)
}
