package model

import (
	"math"

	"example.com/rggbench/engine/input"
)

// Limits of a model.
const (
	MaxN  = 60_000_000 // the integer sums of a product are 32-bit
	MaxD  = 256
	MaxNu = 1e6
)

// Model is everything that determines a graph. The graph on N nodes is the
// corner of the graph on more.
type Model struct {
	N    int     // nodes
	D    int     // dimension of the ball
	Nu   float64 // see [Ball]
	Link Link
	Seed uint64
}

// Ball returns the measure of the model's points.
func (m Model) Ball() Ball { return Ball{D: m.D, Nu: m.Nu} }

// Validate returns an input error that names the first parameter out of range.
func (m Model) Validate() error {
	if m.N < 1 || m.N > MaxN {
		return input.Errorf("n must be between 1 and %d, not %d", MaxN, m.N)
	}
	if err := m.Ball().Validate(); err != nil {
		return err
	}
	return ValidateLink(m.Link)
}

// Ball is the measure on the unit ball of dimension D with density proportional
// to (1 − r²)^(Nu − ½): a uniform direction, and r² ~ Beta(D/2, Nu + ½).
// Nu = ½ is the uniform ball.
type Ball struct {
	D  int
	Nu float64
}

// Validate returns an input error that names the parameter out of range.
func (b Ball) Validate() error {
	if b.D < 2 || b.D > MaxD {
		return input.Errorf("d must be between 2 and %d, not %d", MaxD, b.D)
	}
	if math.IsNaN(b.Nu) || b.Nu <= -0.5 || b.Nu > MaxNu {
		return input.Errorf("nu must be above -0.5 and at most %g, not %v", MaxNu, b.Nu)
	}
	return nil
}

// Variance is the variance of each coordinate, 1/(d + 2ν + 1).
func (b Ball) Variance() float64 { return 1 / (float64(b.D) + 2*b.Nu + 1) }

// Gamma is γ = ν + (d − 1)/2. One coordinate has density proportional to (1 − t²)^(γ − ½).
func (b Ball) Gamma() float64 { return b.Nu + float64(b.D-1)/2 }
